package dev.sqlwright.benchmarks.equivalence.generator;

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

  String condition(VisibleValues scope) {
    Expressions expressions = queries.expressions;
    Value value = expressions.pick(scope.values(), null);
    GeneratedRelation.Output parameter =
        scope.ctes().stream()
            .filter(cte -> cte.sql().equals(World.CONSTANTS_CTE))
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
          + World.CONSTANTS_CTE
          + ")";
    } else if (!queries.hasRoom()) {
      return value.sql() + " IS NOT NULL";
    }
    return anyCondition(scope);
  }

  /** The same value for every row. */
  String oneRow(VisibleValues scope, Family family) {
    GeneratedRelation table =
        queries.hazard == Hazard.CHANCE && choose.percent(70)
            ? World.SOME_ROWS
            : queries.named(scope.ctes());
    List<Value> values = new AliasedTable(table, "t").values();
    String value = queries.expressions.pick(values, family).sql();
    return table == World.SOME_ROWS
        ? "(SELECT " + value + " FROM " + table.asItem("t") + " LIMIT 1)"
        : "(SELECT " + choose.oneOf("MIN(", "MAX(") + value + ") FROM " + table.asItem("t") + ")";
  }

  /** A condition that has a subquery, though there is no room for one. */
  String anyCondition(VisibleValues scope) {
    Expressions expressions = queries.expressions;
    Value picked = expressions.pick(scope.values(), null);
    Value value = Value.of(expressions.key(picked, scope.values()), picked.family());
    if (queries.hazard == Hazard.UNLIKE_TYPES && choose.percent(10)) {
      From from = new From(choose, queries, scope.ctes(), List.of(), 0, null);
      return expressions.row(scope.values())
          + " NOT IN (SELECT "
          + expressions.row(from.scope().values())
          + " FROM "
          + from.sql()
          + ")";
    }
    String not = choose.percent(40) ? "NOT " : "";
    List<Family> family = List.of(value.family());
    return switch (choose.weighted(7, 12, 5, 1, 1, 1, 4)) {
      case 0 ->
          value.sql()
              + " "
              + not
              + "IN ("
              + queries.nested(scope.ctes(), List.of(), family).sql()
              + ")";
      case 1 -> not + "EXISTS " + existing(scope);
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
              + " ORDER BY 1"
              + queries.direction()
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
            + (queries.target == TargetEngine.REDSHIFT_ON_DUCKDB ? "" : not)
            + "IN ("
            + queries.nested(scope.ctes(), List.of(), both).sql()
            + ")";
      }
      default -> everyOrAny(value, scope);
    };
  }

  /** The subquery of an EXISTS, which may ask for several rows. */
  private String existing(VisibleValues scope) {
    if (choose.percent(20)) {
      return correlated(
          scope,
          inner -> "1",
          inner -> choose.oneOf("", " GROUP BY 1") + " HAVING COUNT(*) > " + (1 + choose.below(5)));
    }
    return correlated(
        scope,
        inner -> choose.oneOf("1", "*", queries.expressions.pick(inner.values(), null).sql()),
        inner -> "");
  }

  private String everyOrAny(Value value, VisibleValues scope) {
    String list =
        correlated(
            scope,
            inner ->
                choose.percent(10)
                    ? queries.expressions.literal(value.family())
                    : queries.expressions.key(
                        queries.expressions.pick(inner.values(), value.family()), inner.values()),
            inner -> "");
    return choose
        .oneOf("@ NOT IN ^", "@~ALL ^", "@~ALL ^", "NOT (@~ANY ^)", "@ IN ^")
        .replace("~", queries.expressions.comparison())
        .replace("^", "%2$s")
        .replace("@", "%1$s")
        .formatted(value.sql(), list);
  }

  /** An aggregate or a first row, neither of which can fail on a second row. */
  Value scalar(VisibleValues scope, Family family) {
    Expressions expressions = queries.expressions;
    if (choose.percent(30)) {
      return Value.of(
          correlated(
              scope,
              inner -> expressions.value(inner.over(inner.values()), family).sql(),
              this::firstRow),
          family);
    }
    Function<VisibleValues, String> item =
        inner -> {
          List<Value> aggregates = choose.some(2, 15, () -> expressions.aggregate(inner, family));
          String sql = expressions.value(inner.over(aggregates), family).sql();
          // Without an aggregate in its list, the subquery would return every row.
          return aggregates.stream().anyMatch(a -> sql.contains(a.sql()))
              ? sql
              : aggregates.get(0).sql();
        };
    return Value.of(correlated(scope, item, this::afterAggregate), family);
  }

  private String afterAggregate(VisibleValues inner) {
    return switch (choose.weighted(30, 2, 1)) {
      case 0 -> "";
      case 1 -> " HAVING COUNT(*) " + choose.oneOf("> 1", "< 2");
      default -> " GROUP BY " + queries.expressions.pick(inner.values(), null).sql() + " IS NULL";
    };
  }

  private String firstRow(VisibleValues inner) {
    return " ORDER BY "
        + (choose.percent(65)
            ? queries.expressions.key(
                    queries.expressions.pick(inner.values(), null), inner.values())
                + queries.direction()
                + ", "
            : "")
        + "1"
        + queries.direction()
        + " LIMIT 1"
        + (choose.percent(7) ? " OFFSET 1" : "");
  }

  private String correlated(
      VisibleValues scope,
      Function<VisibleValues, String> item,
      Function<VisibleValues, String> ending) {
    From from = new From(choose, queries, scope.ctes(), scope.visible(), 20, null);
    VisibleValues inner = from.scope();
    List<String> terms = new ArrayList<>(from.links());
    if (!inner.outer().isEmpty() && !choose.percent(12)) {
      Links links = queries.links;
      terms.add(
          choose
              .oneOf(
                  List.<Links.Link>of(
                      links::equality,
                      links::any,
                      links::inequality,
                      links::disjunction,
                      links::disjunction,
                      links::disjunction,
                      links::range,
                      links::equality))
              .between(inner.outer(), inner.values()));
    }
    if (choose.percent(30)) {
      terms.add(queries.expressions.conditions(inner));
    }

    return "(SELECT "
        + item.apply(inner)
        + " FROM "
        + from.sql()
        + SelectGenerator.clause(" WHERE ", " AND ", terms)
        + ending.apply(inner)
        + ")";
  }
}
