package dev.sqlwright.benchmarks.equivalence;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Makes the subqueries inside expressions, most of them correlated. */
final class Subqueries {
  private final Choices choose;
  private final Queries queries;

  Subqueries(Choices choose, Queries queries) {
    this.choose = choose;
    this.queries = queries;
  }

  String condition(Scope scope) {
    Expressions expressions = queries.expressions;
    Value value = expressions.pick(scope.values(), null);
    Relation.Output parameter =
        scope.ctes().stream()
            .filter(cte -> cte.sql().equals(Queries.PARAMETERS))
            .flatMap(cte -> cte.outputs().stream())
            .filter(output -> output.family() == value.family())
            .findFirst()
            .orElse(null);
    if (parameter != null && choose.percent(60)) {
      return value.sql()
          + expressions.comparison()
          + "(SELECT "
          + parameter.name()
          + " FROM "
          + Queries.PARAMETERS
          + ")";
    } else if (!queries.hasRoom()) {
      return value.sql() + " IS NOT NULL";
    }
    String not = choose.percent(35) ? "NOT " : "";
    List<Family> family = List.of(value.family());
    return switch (choose.weighted(5, 5, 6, 1, 1, 1, 2)) {
      case 0 ->
          value.sql()
              + " "
              + not
              + "IN ("
              + queries.nested(scope.ctes(), List.of(), family).sql()
              + ")";
      case 1 ->
          not
              + "EXISTS "
              + correlated(
                  scope,
                  inner -> choose.oneOf("1", "*", expressions.pick(inner.values(), null).sql()),
                  true);
      case 2 -> value.sql() + expressions.comparison() + scalar(scope, value.family()).sql();
      case 3 ->
          value.sql()
              + expressions.comparison()
              + choose.oneOf("ANY (", "ALL (")
              + queries.nested(scope.ctes(), List.of(), family).sql()
              + ")";
      case 4 ->
          value.sql()
              + expressions.comparison()
              + "(SELECT * FROM ("
              + queries.nested(scope.ctes(), List.of(), family).sql()
              + ") AS listed"
              + queries.ending(null, 1, true).replaceFirst(" LIMIT.*", "")
              + " LIMIT 1)";
      case 5 -> {
        Value second = expressions.pick(scope.values(), null);
        List<Family> both = List.of(value.family(), second.family());
        // DuckDB's NOT IN does not compare rows with NULLs as the standard does.
        yield "("
            + value.sql()
            + ", "
            + second.sql()
            + ") "
            + (queries.target == Target.REDSHIFT_ON_DUCKDB ? "" : not)
            + "IN ("
            + queries.nested(scope.ctes(), List.of(), both).sql()
            + ")";
      }
      default ->
          value.sql()
              + " "
              + not
              + "IN "
              + correlated(scope, inner -> expressions.value(inner, value.family()).sql(), true);
    };
  }

  /** An aggregate, which cannot fail on a second row. */
  Value scalar(Scope scope, Family family) {
    Expressions expressions = queries.expressions;
    Function<Scope, String> item =
        inner -> {
          List<Value> aggregates = choose.some(2, 15, () -> expressions.aggregate(inner, family));
          String sql = expressions.value(inner.over(aggregates), family).sql();
          // Without an aggregate in its list, the subquery would return every row.
          return aggregates.stream().anyMatch(a -> sql.contains(a.sql()))
              ? sql
              : aggregates.get(0).sql();
        };
    return Value.of(correlated(scope, item, false), family);
  }

  private String correlated(Scope scope, Function<Scope, String> item, boolean manyRows) {
    From from = new From(choose, queries, scope.ctes(), scope.visible(), 25);
    Scope inner = from.scope();
    List<String> terms = new ArrayList<>(from.links());
    if (!inner.outer().isEmpty() && !choose.percent(25)) {
      terms.addAll(
          choose.some(2, 20, () -> queries.expressions.link(inner.outer(), inner.values(), false)));
    }
    if (choose.percent(50)) {
      terms.add(queries.expressions.conditions(inner));
    }
    String having =
        manyRows || !choose.percent(6) ? "" : " HAVING COUNT(*) " + choose.oneOf("> 1", "< 2");
    return "(SELECT "
        + item.apply(inner)
        + " FROM "
        + from.sql()
        + Select.clause(" WHERE ", " AND ", terms)
        + having
        + ")";
  }
}
