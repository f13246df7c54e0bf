package dev.sqlwright.benchmarks.equivalence;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes values and conditions. */
final class Expressions {
  private static final int DEEPEST = 2;

  private final Choices choose;
  private final Target target;
  private final Subqueries subqueries;

  Expressions(Choices choose, Target target, Subqueries subqueries) {
    this.choose = choose;
    this.target = target;
    this.subqueries = subqueries;
  }

  /** One of the values, with join keys the likeliest, or a constant if none is of the family. */
  Value pick(List<Value> values, @Nullable Family family) {
    List<Value> fitting =
        values.stream().filter(v -> family == null || v.family() == family).toList();
    List<Value> keys =
        fitting.stream().filter(v -> "k".equals(v.name()) || "g".equals(v.name())).toList();
    if (fitting.isEmpty()) {
      Family chosen = family == null ? Family.NUMBER : family;
      return Value.of("(" + typedLiteral(chosen) + ")", chosen);
    }
    return choose.oneOf(!keys.isEmpty() && choose.percent(30) ? keys : fitting);
  }

  private String typedLiteral(Family family) {
    String literal = literal(family);
    return switch (family) {
      case TEXT -> "CAST(" + literal + " AS VARCHAR(4))";
      // A number alone would be a position in GROUP BY.
      case NUMBER -> literal + " + 0";
      default -> literal;
    };
  }

  String literal(Family family) {
    return family.literal(Family.draw(choose), choose.percent(12));
  }

  Value value(Scope scope, @Nullable Family family) {
    return value(scope, family, 0);
  }

  private Value value(Scope scope, @Nullable Family wanted, int depth) {
    Value value = pick(scope.values(), wanted);
    Family family = value.family();
    if (depth >= DEEPEST || !choose.percent(25)) {
      return value;
    }
    Supplier<String> other =
        () -> choose.percent(50) ? value(scope, family, depth + 1).sql() : literal(family);
    return Value.of(
        switch (choose.weighted(4, 8, 3, 1, 1, 1)) {
          case 0 -> "COALESCE(" + value.sql() + ", " + other.get() + ")";
          case 1 -> function(value, scope);
          case 2 ->
              "CASE WHEN "
                  + condition(scope, depth + 1)
                  + " THEN "
                  + value.sql()
                  + (choose.percent(70) ? " ELSE " + other.get() : "")
                  + " END";
          case 3 -> "NULLIF(" + value.sql() + ", " + other.get() + ")";
          case 4 -> choose.oneOf("GREATEST(", "LEAST(") + value.sql() + ", " + other.get() + ")";
          default -> typedLiteral(family);
        },
        family);
  }

  private String function(Value value, Scope scope) {
    String other = pick(scope.values(), value.family()).sql();
    boolean redshift = target == Target.REDSHIFT_ON_DUCKDB;
    String pattern =
        switch (value.family()) {
          case NUMBER ->
              choose.oneOf(
                  "(@ + 1)",
                  "(@ + $)",
                  "(@ * 2)",
                  "(@ - $)",
                  "(@ / 2)",
                  "ABS(@ - 2)",
                  "(-@)",
                  "CAST(@ AS BIGINT)",
                  "CAST(@ AS NUMERIC(20,1))",
                  "(CAST(@ AS INTEGER) % 2)",
                  "CASE WHEN @ <> 0 THEN 60 / @ END",
                  "(60 / NULLIF(@, 0))",
                  "LENGTH(CAST(CAST(@ AS INTEGER) AS VARCHAR))",
                  redshift ? "NVL(@, 0)" : "FLOOR(@)");
          case TEXT ->
              choose.oneOf(
                  "UPPER(@)",
                  "LOWER(@)",
                  "(@ || 'b')",
                  "(@ || $)",
                  "LEFT(@, 1)",
                  "TRIM(@)",
                  "CAST(@ AS VARCHAR(1))",
                  "CAST(@ AS CHAR(2))",
                  redshift ? "DECODE(@, 'a', 'b', NULL, 'a', @)" : "REPLACE(@, 'a', 'b')");
          case MOMENT ->
              choose.oneOf(
                  "CAST(@ AS DATE)",
                  "(@ + INTERVAL '1 day')",
                  "(@ - INTERVAL '12 hours')",
                  "DATE_TRUNC('day', CAST(@ AS TIMESTAMP))",
                  redshift ? "DATEADD(day, 1, @)" : "(CAST(@ AS DATE) + 1)");
          case BOOLEAN -> choose.oneOf("(NOT @)", "(@ IS NULL)", "(@ AND $)", "(@ OR $)");
        };
    return pattern.replace("$", other).replace("@", value.sql());
  }

  /** Terms joined by AND. */
  String conditions(Scope scope) {
    return String.join(" AND ", choose.some(3, 20, () -> condition(scope, 0)));
  }

  String condition(Scope scope, int depth) {
    int nested = depth < DEEPEST ? 1 : 0;
    Supplier<String> part = () -> condition(scope, depth + 1);
    return switch (choose.weighted(
        50, 10 * nested, 3 * nested, 4 * nested, 2 * nested, depth == 0 ? 10 : 2, 8)) {
      case 0 -> choose.percent(2) ? constantCondition() : test(value(scope, null, depth));
      case 1 -> "(" + part.get() + " OR " + part.get() + ")";
      case 2 -> "NOT (" + part.get() + choose.oneOf(" OR ", " AND ") + part.get() + ")";
      case 3 ->
          "("
              + part.get()
              + " AND "
              + part.get()
              + " OR "
              + part.get()
              + " AND "
              + part.get()
              + ")";
      case 4 ->
          "("
              + part.get()
              + ")"
              + choose.oneOf(" IS NOT TRUE", " IS NOT FALSE", " IS NULL", " IS TRUE");
      case 5 -> subqueries.condition(scope);
      default -> {
        Value left = value(scope, null, depth);
        List<Value> others =
            !scope.outer().isEmpty() && choose.percent(50) ? scope.outer() : scope.values();
        yield left.sql() + comparison() + pick(others, left.family()).sql();
      }
    };
  }

  private String constantCondition() {
    return choose.oneOf(
        "1 = 1", "TRUE", "1 = 0", "CURRENT_DATE > DATE '2020-01-01'", "NULL IS NULL");
  }

  String comparison() {
    return choose.oneOf(" = ", " <> ", " < ", " <= ", " > ", " >= ", " <> ", " <= ", " >= ");
  }

  private String test(Value value) {
    String sql = value.sql();
    Family family = value.family();
    if (family == Family.BOOLEAN) {
      return choose.oneOf(
          sql, "NOT " + sql, sql + " IS NOT TRUE", sql + " IS NOT NULL", sql + " = TRUE");
    }
    if (family == Family.MOMENT && choose.percent(35)) {
      return periodTest(sql);
    }
    String not = choose.percent(25) ? " NOT" : "";
    return switch (choose.weighted(12, 2, 4, 3, 2, 2, family == Family.TEXT ? 8 : 0, 1)) {
      case 0 -> sql + comparison() + literal(family);
      case 1 -> literal(family) + comparison() + sql;
      case 2 ->
          sql
              + not
              + " IN ("
              + String.join(", ", choose.some(4, 80, () -> literal(family)))
              + (choose.percent(8) ? ", NULL)" : ")");
      case 3 -> sql + choose.oneOf(" IS NOT NULL", " IS NOT NULL", " IS NULL");
      case 4 ->
          sql
              + not
              + " BETWEEN "
              + family.literal(choose.below(3), false)
              + " AND "
              + family.literal(2 + choose.below(4), false);
      case 5 -> "(" + sql + comparison() + literal(family) + " OR " + sql + " IS NULL)";
      case 6 ->
          choose.percent(20)
              ? "CASE WHEN "
                  + sql
                  + " IN ('1', '2') THEN CAST("
                  + sql
                  + " AS INTEGER) ELSE 2 END > 1"
              : sql + not + " LIKE " + choose.oneOf("'a%'", "'_'", "'a'", "'%b'", "'a_%'", "'___'");
      default ->
          sql + choose.oneOf(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ") + literal(family);
    };
  }

  /** A filter as BI tools write it. */
  private String periodTest(String moment) {
    String day = Family.DAYS.get(Family.draw(choose));
    return switch (choose.below(4)) {
      case 0 ->
          "DATE_TRUNC('"
              + choose.oneOf("month", "day", "week", "year", "quarter")
              + "', CAST("
              + moment
              + " AS TIMESTAMP))"
              + comparison()
              + (choose.percent(50) ? "'" + day + "'" : literal(Family.MOMENT));
      case 1 -> "CAST(" + moment + " AS DATE)" + comparison() + literal(Family.MOMENT);
      case 2 ->
          "EXTRACT("
              + choose.oneOf("YEAR", "YEAR", "MONTH")
              + " FROM "
              + moment
              + ")"
              + comparison()
              + choose.oneOf("2024", "2023", "2024.5", "1");
      default -> {
        int length = choose.oneOf(List.of(7, 4, 10));
        yield "TO_CHAR("
            + moment
            + ", '"
            + "YYYY-MM-DD".substring(0, length)
            + "')"
            + comparison()
            + "'"
            + day.substring(0, choose.percent(15) ? 7 : length)
            + "'";
      }
    };
  }

  /** Mostly an equality of two columns, and mostly of namesakes. */
  String link(List<Value> one, List<Value> other, boolean plain) {
    List<Value> keys = other.stream().filter(v -> "k".equals(v.name())).toList();
    Value right = pick(keys.isEmpty() || choose.percent(55) ? other : keys, null);
    if (one.stream().noneMatch(v -> v.family() == right.family())) {
      return pick(one, Family.NUMBER).sql() + " = " + pick(other, Family.NUMBER).sql();
    }
    List<Value> namesakes =
        one.stream()
            .filter(v -> Objects.equals(v.name(), right.name()) && v.family() == right.family())
            .toList();
    Value left = pick(namesakes.isEmpty() || choose.percent(25) ? one : namesakes, right.family());
    int odd = plain ? 0 : 1;
    return switch (choose.weighted(40, 20, 3, 10 * odd, odd, odd, 2 * odd)) {
      case 0 -> left.sql() + " = " + right.sql();
      case 1 -> right.sql() + " = " + left.sql();
      case 2 ->
          function(left, new Scope(one, List.of(), List.of(), List.of())) + " = " + right.sql();
      case 3 -> left.sql() + comparison() + right.sql();
      case 4 -> left.sql() + " IS NOT DISTINCT FROM " + right.sql();
      case 5 -> "(" + left.sql() + " = " + right.sql() + " OR " + right.sql() + " IS NULL)";
      default ->
          left.sql() + " BETWEEN " + right.sql() + " AND " + pick(other, right.family()).sql();
    };
  }

  Value aggregate(Scope scope, @Nullable Family wanted) {
    Family family =
        wanted != null
            ? wanted
            : choose.percent(12) ? pick(scope.values(), null).family() : Family.NUMBER;
    // An aggregate of outer columns alone would belong to the outer query.
    Scope own = scope.over(scope.values());
    if (family == Family.BOOLEAN) {
      return Value.of(
          choose.oneOf("BOOL_OR(", "BOOL_AND(") + value(own, family).sql() + ")", family);
    } else if (family != Family.NUMBER) {
      return Value.of(choose.oneOf("MIN(", "MAX(") + value(own, family).sql() + ")", family);
    }
    String sql =
        switch (choose.weighted(6, 8, 3, 4, 2, 1, 1, target == Target.POSTGRES ? 1 : 0)) {
          case 0 -> choose.oneOf("COUNT(*)", "COUNT(*)", "COUNT(1)");
          case 1 -> "SUM(" + value(own, family).sql() + ")";
          case 2 -> "COUNT(" + value(own, null).sql() + ")";
          case 3 -> choose.oneOf("MIN(", "MAX(") + value(own, family).sql() + ")";
          case 4 ->
              choose.oneOf("COUNT(DISTINCT ", "SUM(DISTINCT ") + value(own, family).sql() + ")";
          // Rounded, so that the order of a later sum cannot matter.
          case 5 -> "CAST(AVG(" + value(own, family).sql() + ") AS NUMERIC(20,1))";
          case 6 -> "SUM(CASE WHEN " + condition(own, 1) + " THEN 1 ELSE 0 END)";
          default -> "COUNT(*) FILTER (WHERE " + condition(own, 1) + ")";
        };
    return Value.of(sql, family);
  }
}
