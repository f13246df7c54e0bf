/** Times TPC-DS queries against their decomposed scripts on PostgreSQL. */
@NullMarked
package dev.sqlwright.benchmarks.rewrite;

import org.jspecify.annotations.NullMarked;
