package dev.sqlwright.benchmarks.equivalence.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one query over some tables and views, with all that is nested in it. */
final class Queries {
  /** Mostly the names of other columns, so that a name alone says nothing of what it holds. */
  private static final List<String> NAMES =
      List.of("x", "y", "z", "k", "g", "s", "d", "v0", "\"my col\"", "\"select\"");

  private static final List<GeneratedRelation.Output> PARAMETER_COLUMNS =
      List.of(
          new GeneratedRelation.Output("k", Family.NUMBER),
          new GeneratedRelation.Output("d", Family.MOMENT),
          new GeneratedRelation.Output("y", Family.NUMBER),
          new GeneratedRelation.Output("s", Family.TEXT));

  final TargetEngine target;
  final Expressions expressions;
  final Subqueries subqueries;
  final Links links;
  final Hazard hazard;

  private final Choices choose;
  private final List<GeneratedRelation> stored;

  /** How many more tables it may read. */
  private int room;

  Queries(
      Choices choose,
      TargetEngine target,
      Hazard hazard,
      List<GeneratedRelation> stored,
      int room) {
    this.hazard = hazard;
    this.choose = choose;
    this.target = target;
    this.stored = stored;
    this.room = room;
    subqueries = new Subqueries(choose, this);
    expressions = new Expressions(choose, target, hazard, subqueries);
    links = new Links(choose, target, hazard, expressions);
  }

  boolean hasRoom() {
    return room > 0;
  }

  /** A join of the two tables that a declared dependency is about. */
  GeneratedRelation onPromisedKey() {
    Ctes ctes = new Ctes(choose, this, List.of());
    return ctes.before(
        new Shapes(choose, this, ctes, Nesting.OUTERMOST).onKey(stored.get(0), stored.get(1)));
  }

  GeneratedRelation outermost() {
    return query(List.of(), List.of(), null, Nesting.OUTERMOST);
  }

  GeneratedRelation nested(
      List<GeneratedRelation> ctes,
      List<VisibleValues.Column> outer,
      @Nullable List<Family> wanted) {
    room--;
    return choose.percent(5) ? constants(wanted, 3) : query(ctes, outer, wanted, Nesting.INNER);
  }

  /** Rows that are written out: the parameters of a report, or a list of keys. */
  GeneratedRelation constants(@Nullable List<Family> wanted, int mostRows) {
    List<GeneratedRelation.Output> outputs = new ArrayList<>();
    if (wanted == null) {
      outputs.addAll(PARAMETER_COLUMNS.subList(0, 1 + choose.below(PARAMETER_COLUMNS.size())));
    } else {
      wanted.forEach(
          family -> outputs.add(new GeneratedRelation.Output(freeName(outputs, family), family)));
    }
    Supplier<String> row =
        () ->
            outputs.stream()
                .map(o -> expressions.literal(o.family()) + " AS " + o.name())
                .collect(Collectors.joining(", ", "SELECT ", ""));
    return new GeneratedRelation(
        String.join(" UNION ALL ", choose.some(mostRows, 60, row)), outputs);
  }

  /** A table, a view or, most likely where there is one, a CTE. */
  GeneratedRelation named(List<GeneratedRelation> ctes) {
    room--;
    if (hazard == Hazard.CHANCE && choose.percent(25)) {
      return World.SOME_ROWS;
    } else if (!ctes.isEmpty() && !choose.percent(40)) {
      return choose.oneOf(ctes);
    }
    GeneratedRelation relation =
        choose.oneOf(
            choose.percent(20)
                ? stored
                : stored.subList(0, Math.min(choose.percent(40) ? 5 : 3, stored.size())));
    boolean hidden = ctes.stream().anyMatch(cte -> cte.sql().equals(relation.sql()));
    boolean qualify = !relation.sql().contains(".") && (hidden || choose.percent(15));
    GeneratedRelation read = qualify ? relation.withSql("public." + relation.sql()) : relation;
    return hazard == Hazard.FAILURES && choose.percent(12) ? withFailingColumn(read) : read;
  }

  /** The engine computes such a column only for the rows that get as far as its reader. */
  private GeneratedRelation withFailingColumn(GeneratedRelation table) {
    AliasedTable rows = new AliasedTable(table, "t");
    Value failing = expressions.pick(rows.values(), Family.NUMBER);
    return table.withSql(
        rows.values().stream()
            .map(
                column ->
                    column.equals(failing)
                        ? expressions.hazardous(column, rows.values()) + " AS " + column.name()
                        : column.sql())
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + rows.sql())));
  }

  private GeneratedRelation query(
      List<GeneratedRelation> inherited,
      List<VisibleValues.Column> outer,
      @Nullable List<Family> wanted,
      Nesting nesting) {
    Ctes ctes = new Ctes(choose, this, inherited);
    if (nesting.isOutermost() && choose.percent(8)) {
      ctes.add(World.CONSTANTS_CTE, constants(null, 1));
    }
    while (ctes.size() < 3 && room > 2 && choose.percent(nesting.isOutermost() ? 20 : 4)) {
      ctes.add(nested(ctes.visible(), List.of(), null));
      room = Math.max(room + 1, 2);
    }
    if (wanted == null
        && outer.isEmpty()
        && room > 0
        && choose.percent(nesting.isOutermost() ? 72 : 30)) {
      return ctes.before(new Shapes(choose, this, ctes, nesting).any());
    }
    return ctes.before(
        room > 1 && choose.percent(10)
            ? setOperation(
                ctes.visible(),
                wanted,
                nesting,
                List.of(
                    "UNION ALL", "UNION ALL", "UNION ALL", "UNION", "UNION", "EXCEPT", "INTERSECT"))
            : select(ctes.visible(), outer, wanted, nesting));
  }

  private GeneratedRelation select(
      List<GeneratedRelation> ctes,
      List<VisibleValues.Column> outer,
      @Nullable List<Family> wanted,
      Nesting nesting) {
    From from = new From(choose, this, ctes, outer, nesting.isOutermost() ? 75 : 35, null);
    return new SelectGenerator(choose, this, from, wanted, SelectGenerator.Form.ANY).write(nesting);
  }

  GeneratedRelation setOperation(
      List<GeneratedRelation> ctes,
      @Nullable List<Family> wanted,
      Nesting nesting,
      List<String> operators) {
    // Wide rows would seldom meet.
    List<Family> narrow =
        choose.some(
            2,
            30,
            () -> choose.oneOf(List.of(Family.NUMBER, Family.NUMBER, Family.TEXT, Family.MOMENT)));
    GeneratedRelation first =
        select(
            ctes,
            List.of(),
            wanted == null && choose.percent(70) ? narrow : wanted,
            Nesting.BRANCH);
    StringBuilder sql = new StringBuilder(first.sql());
    do {
      String operator = choose.oneOf(operators);
      boolean all =
          target == TargetEngine.POSTGRES && !operator.startsWith("UNION") && choose.percent(20);
      sql.append('\n').append(operator).append(all ? " ALL\n" : "\n");
      sql.append(
          choose.percent(20)
              ? "(" + nested(ctes, List.of(), first.families()).sql() + ")"
              : select(ctes, List.of(), first.families(), Nesting.BRANCH).sql());
    } while (hasRoom() && choose.percent(20));
    return first.withSql(sql + (choose.percent(10) ? ending(null, first.outputs(), nesting) : ""));
  }

  /** An ORDER BY that ends in every column, and perhaps a LIMIT. */
  String ending(
      @Nullable String firstKey, List<GeneratedRelation.Output> columns, Nesting nesting) {
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      boolean named =
          !name.isEmpty()
              && columns.stream().filter(column -> column.name().equals(name)).count() == 1
              && choose.percent(30);
      keys.add(
          choose.percent(70) ? 0 : keys.size(),
          (named ? name : String.valueOf(i + 1)) + direction());
    }
    String limit =
        nesting.isOutermost() && !choose.percent(60)
            ? ""
            : " LIMIT " + (1 + choose.below(7)) + (choose.percent(10) ? " OFFSET 1" : "");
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

  String freeName(List<GeneratedRelation.Output> taken, Family family) {
    List<String> free =
        NAMES.stream()
            .filter(name -> taken.stream().noneMatch(output -> output.name().equals(name)))
            // NATURAL JOIN needs namesakes that can be compared.
            .filter(name -> family == Family.NUMBER || !name.matches("k|g"))
            .toList();
    return free.isEmpty() ? "c" + taken.size() : choose.oneOf(free);
  }

  GeneratedRelation renamed(GeneratedRelation relation) {
    List<GeneratedRelation.Output> outputs = new ArrayList<>();
    relation
        .families()
        .forEach(
            family -> outputs.add(new GeneratedRelation.Output(freeName(outputs, family), family)));
    return new GeneratedRelation(relation.sql(), outputs);
  }

  static String columnList(GeneratedRelation relation) {
    return relation.outputs().stream()
        .map(GeneratedRelation.Output::name)
        .collect(Collectors.joining(", ", " (", ")"));
  }
}
