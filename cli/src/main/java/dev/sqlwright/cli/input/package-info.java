/** The one way that SQL and configuration are read. */
@NullMarked
package dev.sqlwright.cli.input;

import org.jspecify.annotations.NullMarked;
