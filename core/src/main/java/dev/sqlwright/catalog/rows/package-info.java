/** Rows of named fields, read from CSV, TSV and JSON as people export them. */
@NullMarked
package dev.sqlwright.catalog.rows;

import org.jspecify.annotations.NullMarked;
