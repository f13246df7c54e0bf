/** Mines a generated log of a million queries in a small heap. */
@NullMarked
package dev.sqlwright.benchmarks.history;

import org.jspecify.annotations.NullMarked;
