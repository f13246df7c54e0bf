/** Traces tables and columns through statements, scripts and folders. */
@NullMarked
package dev.sqlwright.lineage;

import org.jspecify.annotations.NullMarked;
