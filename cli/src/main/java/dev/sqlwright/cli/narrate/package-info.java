/** Has a local language model retell an explanation, and checks what it says. */
@NullMarked
package dev.sqlwright.cli.narrate;

import org.jspecify.annotations.NullMarked;
