package dev.sqlwright.benchmarks.equivalence.generator;

import java.util.List;

/**
 * Makes a LEFT JOIN, and matches a third table with a value of its optional side. Rows that the
 * join did not match mostly get a default for that value.
 */
final class OptionalSides extends ShapeFamily {
  OptionalSides(Choices choose, Queries queries, Ctes ctes) {
    super(choose, queries, ctes);
  }

  @Override
  GeneratedRelation any() {
    if (queries.hazard == Hazard.FAILURES && choose.percent(10)) {
      return firstRowsOfGuardedJoin();
    }
    AliasedTable kept = item("a");
    AliasedTable optional =
        choose.percent(35) ? new AliasedTable(queries.constants(null, 3), "o") : item("o");
    AliasedTable third = item("t");
    String from =
        " FROM %s LEFT JOIN %s ON %s%s"
            .formatted(
                kept.sql(),
                optional.sql(),
                queries.links.equality(kept.values(), optional.values()),
                perhaps("AND", optional));
    Value matched =
        third
            .sortKey()
            .filter(key -> key.family() != Family.BOOLEAN && choose.percent(60))
            .orElse(
                expressions.pick(
                    third.values(), choose.percent(50) ? Family.MOMENT : Family.NUMBER));
    Value own = expressions.pick(optional.values(), matched.family());
    String point = (choose.percent(85) ? expressions.neverNull(own) : own).sql();
    String link = matched.sql() + choose.oneOf(" = ", " <= ", " > ", " >= ") + point;
    String label = pick(kept, Family.NUMBER);
    String rest = " FROM " + third.sql() + " WHERE " + link;
    return switch (choose.weighted(3, 1, 2, 1)) {
      case 0 ->
          numbers(
              List.of(label, aggregate(third)),
              from + " JOIN " + third.sql() + " ON " + link + " GROUP BY 1");
      case 1 -> numbers(List.of(label, "(SELECT " + aggregate(third) + rest + ")"), from);
      case 2 ->
          numbers(
              List.of("COUNT(DISTINCT " + key(third) + ")"),
              "%s JOIN %s ON %s BETWEEN %s AND %s GROUP BY %3$s"
                  .formatted(
                      from, third.sql(), point, matched.sql(), pick(third, matched.family())));
      default ->
          numbers(List.of(label, "(SELECT " + key(third) + rest + " ORDER BY 1 LIMIT 1)"), from);
    };
  }

  /** The first rows of a LEFT JOIN that reads a failing column only where another allows it. */
  private GeneratedRelation firstRowsOfGuardedJoin() {
    AliasedTable kept = item("t");
    AliasedTable optional = item("o");
    Value number = expressions.pick(kept.values(), Family.NUMBER);
    GeneratedRelation rows =
        numbers(
            List.of(number.sql(), expressions.hazardous(number, kept.values())),
            " FROM " + kept.sql());
    GeneratedRelation first =
        numbers(
            List.of("a.n0"),
            " FROM (%s) a LEFT JOIN %s ON CASE WHEN a.n0 < %d THEN a.n1 END = %s ORDER BY 1 LIMIT 3"
                .formatted(
                    rows.sql(),
                    optional.sql(),
                    TableGenerator.ORPHANS,
                    pick(optional, Family.NUMBER)));
    return numbers(List.of("x.n0"), " FROM (" + first.sql() + ") x");
  }
}
