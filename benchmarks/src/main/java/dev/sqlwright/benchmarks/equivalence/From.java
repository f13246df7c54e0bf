package dev.sqlwright.benchmarks.equivalence;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes one FROM clause. */
final class From {
  /** Few, so that inner queries shadow outer ones. Some are the names of tables. */
  private static final List<String> ALIASES =
      List.of("a", "c", "m", "n", "p", "q", "f", "dim", "\"my t\"");

  private record Part(String sql, List<Scope.Column> columns) {}

  private final Choices choose;
  private final Queries queries;
  private final List<Relation> ctes;
  private final List<Scope.Column> outer;
  private final List<String> aliases = new ArrayList<>();
  private final List<String> links = new ArrayList<>();
  private final Part whole;

  From(
      Choices choose,
      Queries queries,
      List<Relation> ctes,
      List<Scope.Column> outer,
      int joinChance) {
    this.choose = choose;
    this.queries = queries;
    this.ctes = ctes;
    this.outer = outer;
    Part part = source(List.of());
    for (int chance = joinChance;
        aliases.size() < 4 && queries.hasRoom() && choose.percent(chance);
        chance /= 2) {
      part = join(part);
    }
    while (aliases.size() < 4 && queries.hasRoom() && choose.percent(joinChance / 5)) {
      Part next = source(List.of());
      List<Scope.Column> both = concat(part.columns, next.columns);
      links.add(link(part, next, both, false));
      part = new Part(part.sql + ", " + next.sql, both);
    }
    whole = part;
  }

  String sql() {
    return whole.sql;
  }

  /** The conditions that WHERE must hold for the comma joins. */
  List<String> links() {
    return links;
  }

  List<Scope.Column> columns() {
    return whole.columns;
  }

  Scope scope() {
    return Scope.of(whole.columns, outer, ctes);
  }

  private Part source(List<Scope.Column> lateral) {
    boolean derived = !lateral.isEmpty() || (queries.hasRoom() && choose.percent(20));
    Relation relation = derived ? queries.nested(ctes, lateral, null) : queries.named(ctes);
    List<String> free = ALIASES.stream().filter(alias -> !aliases.contains(alias)).toList();
    boolean unaliased = !derived && !aliases.contains(relation.lastName()) && choose.percent(20);
    String alias = unaliased ? relation.lastName() : choose.oneOf(free);
    aliases.add(alias);
    String sql =
        derived ? (lateral.isEmpty() ? "(" : "LATERAL (") + relation.sql() + ")" : relation.sql();
    if (!unaliased) {
      sql += choose.oneOf(" ", " AS ") + alias;
      if (choose.percent(4)) {
        relation = queries.renamed(relation);
        sql += Queries.columnList(relation);
      }
    }
    return new Part(
        sql,
        relation.outputs().stream()
            .map(o -> new Scope.Column(alias, o.name(), o.family(), true))
            .toList());
  }

  private Part join(Part left) {
    String kind =
        List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN").get(choose.weighted(9, 6, 2, 2));
    boolean lateral =
        queries.target == Target.POSTGRES && kind.matches("JOIN|LEFT JOIN") && choose.percent(8);
    Part right = source(lateral ? left.columns : List.of());
    if (!lateral && aliases.size() < 3 && queries.hasRoom() && choose.percent(8)) {
      Part inner = join(right);
      right = new Part("(" + inner.sql + ")", inner.columns);
    }
    List<Scope.Column> both = concat(left.columns, right.columns);
    List<String> shared = shared(left.columns, right.columns);
    String start = left.sql + "\n" + kind + " " + right.sql;
    int merging = shared.isEmpty() ? 0 : 1;
    return switch (choose.weighted(40, 7 * merging, merging, 1)) {
      case 0 -> {
        List<String> terms =
            new ArrayList<>(List.of(link(left, right, both, kind.equals("FULL JOIN"))));
        if (choose.percent(12)) {
          terms.add(link(left, right, both, false));
        }
        if (choose.percent(30)) {
          Scope scope = Scope.of(both, List.of(), ctes);
          terms.add(queries.expressions.condition(scope.over(scope.values()), 1));
        }
        yield new Part(start + " ON " + String.join(" AND ", terms), both);
      }
      case 1 -> {
        List<String> keys =
            choose.some(2, 20, () -> choose.oneOf(shared)).stream().distinct().toList();
        yield new Part(start + " USING (" + String.join(", ", keys) + ")", merged(both, keys));
      }
      case 2 -> {
        // NATURAL would also compare the namesakes of unlike types.
        List<Scope.Column> others = right.columns;
        boolean alike =
            left.columns.stream()
                .allMatch(
                    c ->
                        !c.bare()
                            || shared.contains(c.name())
                            || Scope.count(others, c.name()) == 0);
        String sql =
            alike
                ? left.sql + "\nNATURAL " + kind + " " + right.sql
                : start + " USING (" + String.join(", ", shared) + ")";
        yield new Part(sql, merged(both, shared));
      }
      default -> new Part(left.sql + "\nCROSS JOIN " + right.sql, both);
    };
  }

  private String link(Part left, Part right, List<Scope.Column> both, boolean plain) {
    List<Value> unambiguous = Scope.of(both, List.of(), ctes).values();
    Function<Part, List<Value>> valuesOf =
        part ->
            Scope.of(part.columns, List.of(), ctes).values().stream()
                .filter(unambiguous::contains)
                .toList();
    return queries.expressions.link(valuesOf.apply(left), valuesOf.apply(right), plain);
  }

  private static List<String> shared(List<Scope.Column> left, List<Scope.Column> right) {
    return left.stream()
        .filter(
            c -> c.bare() && Scope.count(left, c.name()) == 1 && Scope.count(right, c.name()) == 1)
        .filter(
            c ->
                right.stream()
                    .anyMatch(
                        r -> r.bare() && r.name().equals(c.name()) && r.family() == c.family()))
        .map(Scope.Column::name)
        .toList();
  }

  /** The keys come first, once, and their two sources are left only their qualified names. */
  private static List<Scope.Column> merged(List<Scope.Column> both, List<String> keys) {
    List<Scope.Column> columns = new ArrayList<>();
    for (String key : keys) {
      Family family =
          both.stream()
              .filter(c -> c.bare() && c.name().equals(key))
              .findFirst()
              .orElseThrow()
              .family();
      columns.add(new Scope.Column(null, key, family, true));
    }
    for (Scope.Column c : both) {
      columns.add(
          new Scope.Column(
              c.qualifier(), c.name(), c.family(), c.bare() && !keys.contains(c.name())));
    }
    return columns;
  }

  private static List<Scope.Column> concat(List<Scope.Column> one, List<Scope.Column> other) {
    return Stream.concat(one.stream(), other.stream()).toList();
  }
}
