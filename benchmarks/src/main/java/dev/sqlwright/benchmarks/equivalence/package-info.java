/**
 * The property that matters most: a decomposed script returns its query's rows. Catalogs, data and
 * queries are made up from a seed.
 */
@NullMarked
package dev.sqlwright.benchmarks.equivalence;

import org.jspecify.annotations.NullMarked;
