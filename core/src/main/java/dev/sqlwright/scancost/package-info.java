/** Estimates the bytes that a query scans, and their price. */
@NullMarked
package dev.sqlwright.scancost;

import org.jspecify.annotations.NullMarked;
