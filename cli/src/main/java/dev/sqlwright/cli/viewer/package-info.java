/** The self-contained HTML page that shows a graph. */
@NullMarked
package dev.sqlwright.cli.viewer;

import org.jspecify.annotations.NullMarked;
