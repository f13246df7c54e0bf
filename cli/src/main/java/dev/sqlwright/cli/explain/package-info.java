/** The explain command and its renderers. */
@NullMarked
package dev.sqlwright.cli.explain;

import org.jspecify.annotations.NullMarked;
