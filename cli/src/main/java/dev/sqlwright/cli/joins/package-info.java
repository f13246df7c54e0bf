/** The joins command. */
@NullMarked
package dev.sqlwright.cli.joins;

import org.jspecify.annotations.NullMarked;
