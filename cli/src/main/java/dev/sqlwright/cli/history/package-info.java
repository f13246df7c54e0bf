/** The history command. */
@NullMarked
package dev.sqlwright.cli.history;

import org.jspecify.annotations.NullMarked;
