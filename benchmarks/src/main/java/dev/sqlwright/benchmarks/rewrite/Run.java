package dev.sqlwright.benchmarks.rewrite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a query or a script.
 *
 * @param seconds the limit, if it timed out
 * @param rows a line of column names and types, then the rows, sorted; null if there are none yet
 */
record Run(double seconds, boolean timedOut, @Nullable List<String> rows) {}
