/** The gates: lint, the partition check and scan cost. */
@NullMarked
package dev.sqlwright.cli.guard;

import org.jspecify.annotations.NullMarked;
