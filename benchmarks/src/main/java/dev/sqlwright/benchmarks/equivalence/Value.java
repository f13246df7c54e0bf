package dev.sqlwright.benchmarks.equivalence;

import org.jspecify.annotations.Nullable;

/**
 * An expression.
 *
 * @param name the name that it has as a select item; null if it needs an alias
 */
record Value(String sql, Family family, @Nullable String name) {
  static Value of(String sql, Family family) {
    return new Value(sql, family, null);
  }
}
