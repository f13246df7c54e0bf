/** The command that runs a query and its rewrite, and compares them. */
@NullMarked
package dev.sqlwright.cli.verify;

import org.jspecify.annotations.NullMarked;
