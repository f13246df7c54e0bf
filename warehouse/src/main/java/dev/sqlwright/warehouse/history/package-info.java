/** Query history, read from a cluster's system views. */
@NullMarked
package dev.sqlwright.warehouse.history;

import org.jspecify.annotations.NullMarked;
