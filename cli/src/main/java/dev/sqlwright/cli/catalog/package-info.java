/** The catalog commands. */
@NullMarked
package dev.sqlwright.cli.catalog;

import org.jspecify.annotations.NullMarked;
