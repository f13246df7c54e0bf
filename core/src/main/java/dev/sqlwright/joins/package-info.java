/** Explains each join's data movement and its cheapest cure. */
@NullMarked
package dev.sqlwright.joins;

import org.jspecify.annotations.NullMarked;
