/** Resolves the names of parsed statements and builds the bound tree. */
@NullMarked
package dev.sqlwright.bind;

import org.jspecify.annotations.NullMarked;
