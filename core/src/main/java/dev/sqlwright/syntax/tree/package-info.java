/** The syntax tree: immutable records that know their extent in the text. */
@NullMarked
package dev.sqlwright.syntax.tree;

import org.jspecify.annotations.NullMarked;
