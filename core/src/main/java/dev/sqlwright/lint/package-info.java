/** Finds risky and wrong SQL: one file for each rule, with its page of the manual. */
@NullMarked
package dev.sqlwright.lint;

import org.jspecify.annotations.NullMarked;
