package dev.sqlwright.warehouse.verify.duckdb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a query returned. A value is null, a {@link BigDecimal}, a {@link Double} or text. */
record Answer(List<String> names, List<String> types, List<List<@Nullable Object>> rows) {
  /** Sums of floating-point numbers depend on the order of their terms. */
  private static final double TOLERANCE = 1e-9;

  /** The rows of {@code from} that are left when each of {@code taken} has removed its equal. */
  static List<List<@Nullable Object>> minus(
      List<List<@Nullable Object>> from, List<List<@Nullable Object>> taken) {
    Map<List<@Nullable Object>, List<List<@Nullable Object>>> available = new HashMap<>();
    for (List<@Nullable Object> row : taken) {
      available.computeIfAbsent(exactPart(row), key -> new ArrayList<>()).add(row);
    }
    List<List<@Nullable Object>> left = new ArrayList<>();
    for (List<@Nullable Object> row : from) {
      List<List<@Nullable Object>> alike = available.getOrDefault(exactPart(row), List.of());
      int match = alike.size() - 1;
      while (match >= 0 && !equal(row, alike.get(match))) {
        match--;
      }
      if (match < 0) {
        left.add(row);
      } else {
        alike.remove(match);
      }
    }
    return left;
  }

  /** Whether the two hold the same rows, each as often, in any order. */
  boolean hasRowsOf(Answer other) {
    return rows.size() == other.rows.size() && minus(rows, other.rows).isEmpty();
  }

  /** The part of a row that is compared exactly. */
  private static List<@Nullable Object> exactPart(List<@Nullable Object> row) {
    List<@Nullable Object> exact = new ArrayList<>(row);
    exact.replaceAll(value -> value instanceof Double ? 0.0 : value);
    return exact;
  }

  static boolean inSameOrder(List<List<@Nullable Object>> one, List<List<@Nullable Object>> other) {
    return one.size() == other.size()
        && IntStream.range(0, one.size()).allMatch(i -> equal(one.get(i), other.get(i)));
  }

  private static boolean equal(List<@Nullable Object> one, List<@Nullable Object> other) {
    for (int i = 0; i < one.size(); i++) {
      boolean close =
          one.get(i) instanceof Double a
              && other.get(i) instanceof Double b
              && Math.abs(a - b) <= TOLERANCE * Math.max(1e-3, Math.abs(a));
      if (!close && !Objects.equals(one.get(i), other.get(i))) {
        return false;
      }
    }
    return true;
  }
}
