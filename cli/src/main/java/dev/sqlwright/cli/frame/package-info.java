/** What all commands share: options, inputs, reports and exit codes. */
@NullMarked
package dev.sqlwright.cli.frame;

import org.jspecify.annotations.NullMarked;
