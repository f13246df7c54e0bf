/** Turns a bound statement into steps described in plain sentences. */
@NullMarked
package dev.sqlwright.explain;

import org.jspecify.annotations.NullMarked;
