/** Source text, places in it, diagnostics and edits. */
@NullMarked
package dev.sqlwright.text;

import org.jspecify.annotations.NullMarked;
