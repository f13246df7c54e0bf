/** Opens connections to a cluster, and keeps its passwords out of every message. */
@NullMarked
package dev.sqlwright.warehouse.jdbc;

import org.jspecify.annotations.NullMarked;
