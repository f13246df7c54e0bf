/** The assess command. */
@NullMarked
package dev.sqlwright.cli.assess;

import org.jspecify.annotations.NullMarked;
