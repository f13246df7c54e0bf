/** Lineage from the queries that a warehouse really ran. */
@NullMarked
package dev.sqlwright.api.history;

import org.jspecify.annotations.NullMarked;
