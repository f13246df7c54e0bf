/** Compares two programs on generated data in an embedded DuckDB. */
@NullMarked
package dev.sqlwright.warehouse.verify.duckdb;

import org.jspecify.annotations.NullMarked;
