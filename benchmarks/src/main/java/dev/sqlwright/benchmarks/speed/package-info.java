/** sqlwright beside Druid and sqlglot. */
@NullMarked
package dev.sqlwright.benchmarks.speed;

import org.jspecify.annotations.NullMarked;
