/** The decompose command. */
@NullMarked
package dev.sqlwright.cli.decompose;

import org.jspecify.annotations.NullMarked;
