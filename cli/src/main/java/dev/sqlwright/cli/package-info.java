/** The command line: its entry point and the list of commands. */
@NullMarked
package dev.sqlwright.cli;

import org.jspecify.annotations.NullMarked;
