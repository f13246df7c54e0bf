package dev.sqlwright.benchmarks.equivalence;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one query over some tables and views, with all that is nested in it. */
final class Queries {
  /** Mostly the names of other columns, so that a name alone says nothing of what it holds. */
  private static final List<String> NAMES =
      List.of("x", "y", "z", "k", "g", "s", "d", "v0", "\"my col\"", "\"select\"");

  private static final List<String> CTE_NAMES = List.of("w", "u", "r", "w", "u", "e", "dim");

  /** The name of a CTE that has one row. */
  static final String PARAMETERS = "params";

  private static final List<Relation.Output> PARAMETER_COLUMNS =
      List.of(
          new Relation.Output("k", Family.NUMBER),
          new Relation.Output("d", Family.MOMENT),
          new Relation.Output("y", Family.NUMBER),
          new Relation.Output("s", Family.TEXT));

  final Target target;
  final Expressions expressions;
  final Subqueries subqueries;

  private final Choices choose;
  private final List<Relation> stored;

  /** How many more tables it may read. */
  private int room;

  Queries(Choices choose, Target target, List<Relation> stored, int room) {
    this.choose = choose;
    this.target = target;
    this.stored = stored;
    this.room = room;
    subqueries = new Subqueries(choose, this);
    expressions = new Expressions(choose, target, subqueries);
  }

  boolean hasRoom() {
    return room > 0;
  }

  Relation outermost() {
    return query(List.of(), List.of(), null, true);
  }

  Relation nested(List<Relation> ctes, List<Scope.Column> outer, @Nullable List<Family> wanted) {
    room--;
    return choose.percent(5) ? constants(wanted, 3) : query(ctes, outer, wanted, false);
  }

  /** Rows that are written out: the parameters of a report, or a list of keys. */
  private Relation constants(@Nullable List<Family> wanted, int mostRows) {
    List<Relation.Output> outputs = new ArrayList<>();
    if (wanted == null) {
      outputs.addAll(PARAMETER_COLUMNS.subList(0, 1 + choose.below(PARAMETER_COLUMNS.size())));
    } else {
      wanted.forEach(family -> outputs.add(new Relation.Output(freeName(outputs, family), family)));
    }
    Supplier<String> row =
        () ->
            outputs.stream()
                .map(o -> expressions.literal(o.family()) + " AS " + o.name())
                .collect(Collectors.joining(", ", "SELECT ", ""));
    return new Relation(String.join(" UNION ALL ", choose.some(mostRows, 60, row)), outputs);
  }

  /** A table, a view or, most likely where there is one, a CTE. */
  Relation named(List<Relation> ctes) {
    room--;
    if (!ctes.isEmpty() && !choose.percent(40)) {
      return choose.oneOf(ctes);
    }
    Relation relation =
        choose.oneOf(choose.percent(60) ? stored : stored.subList(0, Math.min(3, stored.size())));
    boolean hidden = ctes.stream().anyMatch(cte -> cte.sql().equals(relation.sql()));
    boolean qualify = !relation.sql().contains(".") && (hidden || choose.percent(15));
    return qualify ? relation.withSql("public." + relation.sql()) : relation;
  }

  private Relation query(
      List<Relation> inherited,
      List<Scope.Column> outer,
      @Nullable List<Family> wanted,
      boolean outermost) {
    List<Relation> ctes = new ArrayList<>(inherited);
    Map<String, String> definitions = new LinkedHashMap<>();
    if (outermost && choose.percent(10)) {
      Relation row = constants(null, 1);
      definitions.put(PARAMETERS, PARAMETERS + " AS (" + row.sql() + ")");
      ctes.add(row.withSql(PARAMETERS));
    }
    while (definitions.size() < 3 && room > 2 && choose.percent(outermost ? 30 : 4)) {

      String name =
          choose.oneOf(CTE_NAMES.stream().filter(n -> !definitions.containsKey(n)).toList());
      Relation body = nested(ctes, List.of(), null);
      boolean listed = choose.percent(12);
      Relation cte = (listed ? renamed(body) : body).withSql(name);
      definitions.put(name, name + (listed ? columnList(cte) : "") + " AS (" + body.sql() + ")");
      ctes.removeIf(other -> other.sql().equals(name));
      ctes.add(cte);
      room = Math.max(room + 1, 2);
    }
    Relation body =
        room > 1 && choose.percent(13)
            ? setOperation(ctes, wanted, outermost)
            : select(ctes, outer, wanted, outermost, true);
    return definitions.isEmpty()
        ? body
        : body.withSql("WITH " + String.join(",\n", definitions.values()) + "\n" + body.sql());
  }

  private Relation select(
      List<Relation> ctes,
      List<Scope.Column> outer,
      @Nullable List<Family> wanted,
      boolean outermost,
      boolean alone) {
    From from = new From(choose, this, ctes, outer, outermost ? 75 : 35);
    return new Select(choose, this, from, wanted).write(outermost, alone);
  }

  private Relation setOperation(
      List<Relation> ctes, @Nullable List<Family> wanted, boolean outermost) {
    Relation first = select(ctes, List.of(), wanted, false, false);
    StringBuilder sql = new StringBuilder(first.sql());
    int withAll = target == Target.POSTGRES ? 1 : 0;
    List<String> operators =
        List.of("UNION ALL", "UNION", "EXCEPT", "INTERSECT", "EXCEPT ALL", "INTERSECT ALL");
    do {
      sql.append('\n')
          .append(operators.get(choose.weighted(10, 6, 5, 4, withAll, withAll)))
          .append('\n');
      sql.append(
          choose.percent(20)
              ? "(" + nested(ctes, List.of(), first.families()).sql() + ")"
              : select(ctes, List.of(), first.families(), false, false).sql());
    } while (hasRoom() && choose.percent(20));
    return first.withSql(
        sql + (choose.percent(10) ? ending(null, first.outputs().size(), outermost) : ""));
  }

  /** An ORDER BY that ends in every column, and perhaps a LIMIT. */
  String ending(@Nullable String firstKey, int columns, boolean outermost) {
    List<String> keys = new ArrayList<>();
    for (int i = 1; i <= columns; i++) {
      keys.add(choose.percent(70) ? 0 : keys.size(), i + direction());
    }
    String limit =
        outermost && !choose.percent(60)
            ? ""
            : " LIMIT " + (1 + choose.below(7)) + (choose.percent(20) ? " OFFSET 1" : "");
    return "\nORDER BY "
        + (firstKey == null ? "" : firstKey + direction() + ", ")
        + String.join(", ", keys)
        + limit;
  }

  String direction() {
    return choose.oneOf("", "", " DESC", " NULLS FIRST", " DESC NULLS LAST");
  }

  /** The space between two clauses, where a comment can swallow what an edit adds to its line. */
  String gap() {
    return choose.percent(6) ? choose.oneOf(" -- it's f; )\n", " /* FROM f */ ") : "\n";
  }

  String freeName(List<Relation.Output> taken, Family family) {
    List<String> free =
        NAMES.stream()
            .filter(name -> taken.stream().noneMatch(output -> output.name().equals(name)))
            // NATURAL JOIN needs namesakes that can be compared.
            .filter(name -> family == Family.NUMBER || !name.matches("k|g"))
            .toList();
    return free.isEmpty() ? "c" + taken.size() : choose.oneOf(free);
  }

  Relation renamed(Relation relation) {
    List<Relation.Output> outputs = new ArrayList<>();
    relation
        .families()
        .forEach(family -> outputs.add(new Relation.Output(freeName(outputs, family), family)));
    return new Relation(relation.sql(), outputs);
  }

  static String columnList(Relation relation) {
    return relation.outputs().stream()
        .map(Relation.Output::name)
        .collect(Collectors.joining(", ", " (", ")"));
  }
}
