/** The lexer and the parser, split by grammar area. */
@NullMarked
package dev.sqlwright.syntax;

import org.jspecify.annotations.NullMarked;
