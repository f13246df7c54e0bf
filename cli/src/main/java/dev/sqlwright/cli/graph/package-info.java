/** The graph that every diagram is drawn from, and its Mermaid form. */
@NullMarked
package dev.sqlwright.cli.graph;

import org.jspecify.annotations.NullMarked;
