/** What ten times the input costs. */
@NullMarked
package dev.sqlwright.benchmarks.growth;

import org.jspecify.annotations.NullMarked;
