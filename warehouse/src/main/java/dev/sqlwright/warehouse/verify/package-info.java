/** Checks that a rewrite returns the rows of the original, by running both. */
@NullMarked
package dev.sqlwright.warehouse.verify;

import org.jspecify.annotations.NullMarked;
