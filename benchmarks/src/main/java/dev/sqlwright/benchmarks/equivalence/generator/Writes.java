package dev.sqlwright.benchmarks.equivalence.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes an UPDATE, a DELETE or a MERGE of one table, whose result no order of rows decides. */
final class Writes {
  private final Choices choose;
  private final Queries queries;
  private final GeneratedRelation table;
  private final List<VisibleValues.Column> own;

  Writes(Choices choose, Queries queries, GeneratedRelation table) {
    this.choose = choose;
    this.queries = queries;
    this.table = table;
    own =
        table.outputs().stream()
            .map(o -> new VisibleValues.Column(table.sql(), o.name(), o.family(), true))
            .toList();
  }

  String any() {
    return choose.percent(30) ? merge() : change();
  }

  private String change() {
    boolean deletes = choose.percent(50);
    List<String> where = new ArrayList<>();
    VisibleValues scope = VisibleValues.of(own, List.of(), List.of());
    String sources = "";
    if (choose.percent(65)) {
      From from = new From(choose, queries, List.of(), List.of(), 25, null);
      scope =
          VisibleValues.of(
              Stream.concat(own.stream(), from.columns().stream()).toList(), List.of(), List.of());
      sources = (deletes ? "\nUSING " : "\nFROM ") + from.sql();
      where.addAll(from.links());
      where.add(link(from.columns()));
    } else {
      where.add(queries.subqueries.anyCondition(scope));
    }
    if (choose.percent(50)) {
      where.add(queries.expressions.condition(scope, 0));
    }
    String returning =
        queries.target == TargetEngine.POSTGRES && choose.percent(20)
            ? "\nRETURNING " + returned(queries.expressions.pick(scope.values(), null))
            : "";
    return (deletes
            ? "DELETE FROM " + table.sql()
            : "UPDATE " + table.sql() + " SET " + assignment())
        + sources
        + SelectGenerator.clause("\nWHERE ", " AND ", where)
        + returning;
  }

  /** Any one of a row's partners may give it a source's column, so that is read but not shown. */
  private String returned(Value value) {
    return VisibleValues.qualified(own).stream()
            .anyMatch(column -> column.sql().equals(value.sql()))
        ? value.sql()
        : value.sql() + " IS NOT DISTINCT FROM " + value.sql();
  }

  private String link(List<VisibleValues.Column> source) {
    Links.Link link = choose.percent(50) ? queries.links::dates : queries.links::any;
    return link.between(VisibleValues.qualified(own), VisibleValues.qualified(source));
  }

  private String assignment() {
    return "g = "
        + (choose.percent(20)
            ? queries
                .subqueries
                .scalar(VisibleValues.of(own, List.of(), List.of()), Family.NUMBER)
                .sql()
            : "77");
  }

  /** Its source has one row for each key, since a second match of a row is an error. */
  private String merge() {
    From from = new From(choose, queries, List.of(), List.of(), 25, null);
    Value key =
        queries.expressions.pick(
            from.scope().values(), choose.percent(50) ? Family.MOMENT : Family.NUMBER);
    Value target = queries.expressions.pick(VisibleValues.qualified(own), key.family());
    List<Value> source =
        List.of(new Value("src.id", key.family(), "id"), new Value("src.n", Family.NUMBER, "n"));
    VisibleValues both =
        VisibleValues.plain(
            Stream.concat(source.stream(), VisibleValues.qualified(own).stream()).toList());
    Supplier<String> more =
        () -> choose.percent(35) ? " AND " + queries.expressions.condition(both, 1) : "";
    List<String> filters = new ArrayList<>(from.links());
    if (choose.percent(50)) {
      filters.add(key.sql() + " >= " + queries.expressions.literal(key.family()));
    }
    List<String> values =
        table.outputs().stream()
            .map(o -> o.family() == Family.NUMBER ? "src.n" : o.family().literal(0))
            .toList();
    return "MERGE INTO "
        + table.sql()
        + "\nUSING (SELECT "
        + key.sql()
        + " AS id, COUNT(*) AS n FROM "
        + from.sql()
        + SelectGenerator.clause(" WHERE ", " AND ", filters)
        + " GROUP BY 1) AS src"
        + "\nON "
        + target.sql()
        + " = src.id"
        + more.get()
        + "\nWHEN MATCHED"
        + (queries.target == TargetEngine.POSTGRES ? more.get() : "")
        + " THEN "
        + choose.oneOf("UPDATE SET g = src.n + 70", "DELETE")
        + (choose.percent(60)
            ? "\nWHEN NOT MATCHED THEN INSERT VALUES (" + String.join(", ", values) + ")"
            : "");
  }
}
