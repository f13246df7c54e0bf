/** Judges from a query's text alone how well it is likely to decompose. */
@NullMarked
package dev.sqlwright.assess;

import org.jspecify.annotations.NullMarked;
