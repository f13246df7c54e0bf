package dev.sqlwright.benchmarks.equivalence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one SELECT. Ties never decide its rows, so any two runs must agree. */
final class Select {
  private final Choices choose;
  private final Queries queries;
  private final Expressions expressions;
  private final @Nullable List<Family> wanted;
  private final From from;
  private final List<Value> items = new ArrayList<>();
  private final List<String> written = new ArrayList<>();
  private final List<Relation.Output> outputs = new ArrayList<>();
  private final List<String> where = new ArrayList<>();
  private String grouping = "";
  private String qualify = "";

  /** Whether a window tells apart rows that differ only in what is not selected. */
  private boolean countsRows;

  /** With {@code wanted}, it has columns of just those families. */
  Select(Choices choose, Queries queries, From from, @Nullable List<Family> wanted) {
    this.choose = choose;
    this.queries = queries;
    this.from = from;
    this.wanted = wanted;
    expressions = queries.expressions;
  }

  /**
   * Writes it.
   *
   * @param outermost whether its columns may share a name, or have none
   * @param alone whether it may have an ORDER BY
   */
  Relation write(boolean outermost, boolean alone) {
    Scope scope = from.scope();
    where.addAll(from.links());
    if (!scope.outer().isEmpty()) {
      where.add(expressions.link(scope.outer(), scope.values(), false));
    }
    if (choose.percent(outermost ? 75 : 45)) {
      where.add(expressions.conditions(scope));
    }
    boolean grouped = choose.percent(32);
    Scope rows = grouped ? group(scope, outermost) : list(scope, outermost);
    if (choose.percent(12)) {
      window(rows);
    }
    boolean distinct = choose.percent(10);
    if (alone && !distinct && queries.target == Target.POSTGRES && choose.percent(4)) {
      return firstOfEach();
    }
    String sql = (distinct ? "SELECT DISTINCT " : "SELECT ") + body();
    if (alone && choose.percent(outermost ? 20 : 12)) {
      Value first = expressions.pick(rows.values(), null);
      boolean hidden =
          !distinct && first.sql().contains(".") && first.name() != null && choose.percent(40);
      sql += queries.ending(hidden && !countsRows ? first.sql() : null, outputs.size(), outermost);
    }
    return new Relation(sql, outputs);
  }

  private String body() {
    return String.join(", ", written)
        + queries.gap()
        + "FROM "
        + from.sql()
        + clause(queries.gap() + "WHERE ", " AND ", where)
        + grouping
        + qualify;
  }

  private Relation firstOfEach() {
    List<String> positions =
        IntStream.rangeClosed(1, outputs.size()).mapToObj(String::valueOf).toList();
    return new Relation(
        "SELECT DISTINCT ON (1) " + body() + clause("\nORDER BY ", ", ", positions), outputs);
  }

  static String clause(String keyword, String separator, List<String> parts) {
    return parts.isEmpty() ? "" : keyword + String.join(separator, parts);
  }

  private Scope list(Scope scope, boolean outermost) {
    if (wanted != null) {
      wanted.forEach(
          family ->
              add(choose.percent(7) ? label(family) : expressions.value(scope, family), false));
      return scope;
    }
    if (choose.percent(15)) {
      star(outermost);
    }
    List<Value> aliases = new ArrayList<>();
    for (int count = (items.isEmpty() ? 1 : 0) + choose.below(4); count > 0; count--) {
      boolean subquery = queries.hasRoom() && choose.percent(7);
      Value value =
          subquery
              ? queries.subqueries.scalar(scope, Family.NUMBER)
              : expressions.value(scope.with(aliases), null);
      String name = add(value, outermost);
      boolean lateral =
          queries.target == Target.REDSHIFT_ON_DUCKDB
              && !subquery
              && !value.sql().contains("SELECT");
      if (lateral
          && name != null
          && from.columns().stream().noneMatch(c -> c.name().equals(name))) {
        aliases.addAll(Collections.nCopies(4, new Value(name, value.family(), null)));
      }
    }
    if (choose.percent(8)) {
      add(label(choose.oneOf(List.of(Family.values()))), false);
    }
    if (!aliases.isEmpty() && choose.percent(30)) {
      where.add(expressions.condition(scope.over(aliases), 1));
    }
    return scope;
  }

  /** A bare constant, as marks the branches of a UNION. */
  private Value label(Family family) {
    return Value.of(expressions.literal(family), family);
  }

  private void star(boolean outermost) {
    String qualifier = choose.percent(50) ? choose.oneOf(from.columns()).qualifier() : null;
    List<Scope.Column> columns =
        from.columns().stream()
            .filter(c -> qualifier == null ? c.bare() : qualifier.equals(c.qualifier()))
            .toList();
    boolean unique = columns.stream().map(Scope.Column::name).distinct().count() == columns.size();
    // DuckDB puts the keys of USING elsewhere, and verify can only move those with unique names.
    if (unique || (outermost && queries.target != Target.REDSHIFT_ON_DUCKDB)) {
      written.add(qualifier == null ? "*" : qualifier + ".*");
      for (Scope.Column column : columns) {
        String prefix = column.qualifier() == null ? "" : column.qualifier() + ".";
        items.add(new Value(prefix + column.name(), column.family(), column.name()));
        outputs.add(new Relation.Output(column.name(), column.family()));
      }
    }
  }

  /** Adds an item, and returns its alias if it has one. */
  private @Nullable String add(Value value, boolean outermost) {
    boolean taken = outputs.stream().anyMatch(output -> output.name().equals(value.name()));
    boolean unaliased =
        (value.name() == null || taken) ? outermost && choose.percent(30) : !choose.percent(25);
    String alias = unaliased ? null : queries.freeName(outputs, value.family());
    items.add(value);
    written.add(value.sql() + (alias == null ? "" : " AS " + alias));
    outputs.add(
        new Relation.Output(
            alias != null ? alias : Objects.requireNonNullElse(value.name(), ""), value.family()));
    return alias;
  }

  private Scope group(Scope scope, boolean outermost) {
    Scope own = scope.over(scope.values());
    List<Value> keys = new ArrayList<>();
    if (!choose.percent(15)) {
      choose.some(3, 40, () -> expressions.value(own, null)).stream()
          // PostgreSQL 15 mistakes a constant key of a ROLLUP for the constant beside it.
          .filter(
              key ->
                  own.values().stream()
                      .anyMatch(
                          v ->
                              key.sql()
                                  .matches("(?s)(.*\\W)?" + Pattern.quote(v.sql()) + "(\\W.*)?")))
          .forEach(
              key -> {
                // It also confuses two keys that are one column.
                if (keys.stream()
                    .noneMatch(
                        k ->
                            k.sql().equals(key.sql())
                                || (k.name() != null && k.name().equals(key.name())))) {
                  keys.add(key);
                }
              });
    }
    if (!keys.isEmpty() && queries.hasRoom() && choose.percent(5)) {
      keys.add(Value.of("(" + queries.subqueries.condition(own) + ")", Family.BOOLEAN));
    }
    List<Value> results = new ArrayList<>(keys);
    results.addAll(choose.some(3, 40, () -> expressions.aggregate(scope, null)));
    List<String> list = new ArrayList<>(keys.stream().map(Value::sql).toList());
    int form = keys.isEmpty() ? 0 : choose.weighted(16, 2, 1, 2);
    if (form > 0 && choose.percent(30)) {
      results.add(Value.of("GROUPING(" + list.get(0) + ")", Family.NUMBER));
    }
    Scope rows = scope.over(results);
    if (wanted != null) {
      for (Family family : wanted) {
        boolean key = keys.stream().anyMatch(k -> k.family() == family) && !choose.percent(40);
        add(key ? expressions.pick(keys, family) : expressions.aggregate(scope, family), false);
      }
    } else {
      for (int i = 0; i < results.size(); i++) {
        Value result = results.get(i);
        if (i >= keys.size() || !choose.percent(12)) {
          add(result, outermost);
          if (i < keys.size() && form == 0 && choose.percent(25)) {
            list.set(i, String.valueOf(items.size()));
          }
        }
      }
      if (choose.percent(20)) {
        add(expressions.value(rows, null), false);
      }
    }
    String all = String.join(", ", list);
    grouping =
        switch (form) {
          case 0 -> clause("\nGROUP BY ", ", ", list);
          case 1 -> "\nGROUP BY ROLLUP (" + all + ")";
          case 2 -> "\nGROUP BY CUBE (" + all + ")";
          default ->
              "\nGROUP BY GROUPING SETS (("
                  + all
                  + "), ("
                  + choose.oneOf("", choose.oneOf(list))
                  + "))";
        };
    if (choose.percent(25)) {
      grouping += "\nHAVING " + expressions.condition(rows, 0);
    }
    return rows;
  }

  private void window(Scope rows) {
    boolean filters = queries.target == Target.REDSHIFT_ON_DUCKDB && choose.percent(45);
    if (wanted != null && !filters) {
      return;
    }
    countsRows = choose.percent(50);
    // Two windows that tell tied rows apart could do so in different ways.
    for (String call : choose.some(countsRows ? 1 : 2, 35, () -> windowCall(rows))) {
      if (filters && qualify.isEmpty()) {
        String test =
            wanted == null && choose.percent(40) ? add(Value.of(call, Family.NUMBER), false) : call;
        qualify =
            "\nQUALIFY "
                + (from.columns().stream().anyMatch(c -> c.name().equals(test)) ? call : test)
                + choose.oneOf(" = 1", " <= 2", " > 1")
                + (choose.percent(25) && !countsRows
                    ? " AND " + expressions.condition(rows.over(rows.values()), 2)
                    : "");
      } else if (wanted == null) {
        add(Value.of(call, Family.NUMBER), false);
      }
    }
  }

  private String windowCall(Scope rows) {
    Supplier<String> key = () -> expressions.pick(rows.values(), null).sql();
    String partition =
        choose.percent(20) ? "" : "PARTITION BY " + String.join(", ", choose.some(2, 25, key));
    String argument = expressions.pick(rows.values(), Family.NUMBER).sql();
    List<String> order = new ArrayList<>(List.of(key.get() + queries.direction()));
    if (!countsRows) {
      return choose.percent(50)
          ? choose.oneOf("SUM(", "MAX(", "COUNT(") + argument + ") OVER (" + partition + ")"
          : choose.oneOf("RANK()", "DENSE_RANK()")
              + " OVER ("
              + partition
              + " ORDER BY "
              + order.get(0)
              + ")";
    }
    // Rows that still tie are then alike in everything that is selected.
    order.add(argument);
    items.stream()
        .map(Value::sql)
        .filter(sql -> !sql.matches("[\\d.]+|'\\w*'|TRUE|FALSE"))
        .forEach(order::add);
    String over = " OVER (" + partition + " ORDER BY " + String.join(", ", order);
    return switch (choose.weighted(3, 1, 1)) {
      case 0 -> "ROW_NUMBER()" + over + ")";
      case 1 -> choose.oneOf("LAG(", "LEAD(") + argument + ")" + over + ")";
      default -> "SUM(" + argument + ")" + over + " ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)";
    };
  }
}
