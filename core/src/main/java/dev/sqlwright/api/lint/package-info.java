/** Lint findings, the rules' manual pages, and baselines. */
@NullMarked
package dev.sqlwright.api.lint;

import org.jspecify.annotations.NullMarked;
