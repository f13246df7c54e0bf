/** What the benchmarks share. */
@NullMarked
package dev.sqlwright.benchmarks;

import org.jspecify.annotations.NullMarked;
