package dev.sqlwright.benchmarks.equivalence.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the shapes in which three or more FROM items or blocks must fit together. */
final class ManyReaders extends ShapeFamily {
  ManyReaders(Choices choose, Queries queries, Ctes ctes) {
    super(choose, queries, ctes);
  }

  @Override
  GeneratedRelation any() {
    return switch (choose.weighted(30, 3, 10, 3, 1)) {
      case 0 -> fanOuts();
      case 1 -> sharedGrouping();
      case 2 -> accumulation();
      case 3 -> boundedByMatch();
      default -> joinOnCase();
    };
  }

  private GeneratedRelation fanOuts() {
    AliasedTable base = item("base");
    Family family = keyFamily();
    List<String> keys =
        choose.some(
            2,
            queries.hazard == Hazard.FAILURES ? 70 : 20,
            () -> perhapsRetyped(base, family, "CHAR(3)", "CHAR(3)", "TEXT"));
    List<AliasedTable> sides = List.of(item("one"), item("two"));
    String group = pick(choose.percent(10) ? sides.get(0) : base, Family.NUMBER);
    List<String> items = new ArrayList<>(List.of(group));
    StringBuilder from = new StringBuilder(" FROM " + base.sql());
    for (AliasedTable side : sides) {
      List<String> on = new ArrayList<>();
      for (String key : keys) {
        on.add(
            (on.isEmpty()
                    ? perhapsRetyped(side, family, "TEXT", "VARCHAR(3)")
                    : likelyHazardous(side, family).sql())
                + " = "
                + key);
      }
      from.append(
          " LEFT JOIN %s ON %s%s"
              .formatted(side.sql(), String.join(" AND ", on), perhaps("AND", side)));
      String value = pick(side, Family.NUMBER);
      items.add(
          choose
              .oneOf("COUNT(DISTINCT %s)", "MAX(%s)", "MIN(%s)")
              .formatted(
                  switch (choose.weighted(10, 2, 1, 1)) {
                    case 0 -> value;
                    case 1 -> "CASE WHEN " + condition(side) + " THEN " + value + " END";
                    case 2 -> "COALESCE(" + value + ", 77)";
                    default -> value + " + " + pick(sides.get(0), Family.NUMBER);
                  }));
    }
    if (choose.percent(20)) {
      items.add(aggregate(base));
    }
    String filter =
        choose.percent(keys.size() > 1 ? 50 : 5)
            ? " WHERE " + keys.get(0) + " = " + family.literal(1 + choose.below(2))
            : perhaps("WHERE", base);
    return numbers(items, from + filter + " GROUP BY " + group);
  }

  private String perhapsRetyped(AliasedTable item, Family family, String... types) {
    Value value = expressions.pick(item.values(), family);
    return queries.hazard == Hazard.UNLIKE_TYPES
            && value.family() == Family.TEXT
            && choose.percent(70)
        ? "CAST(" + value.sql() + " AS " + choose.oneOf(types) + ")"
        : value.sql();
  }

  /** A large table whose sort key is bounded by the rows of a small one that it matches. */
  private GeneratedRelation boundedByMatch() {
    AliasedTable large = item("a");
    AliasedTable small = item("b");
    Value sortKey = large.sortKey().orElse(expressions.pick(large.values(), null));
    String on =
        queries.links.equality(large.values(), small.values())
            + " AND "
            + sortKey.sql()
            + choose.oneOf(" <= ", " >= ")
            + likelyHazardous(small, sortKey.family()).sql();
    return numbers(
        List.of(pick(large, Family.NUMBER)),
        choose
            .oneOf(" FROM %s JOIN %s ON %s", " FROM %s WHERE EXISTS (SELECT 1 FROM %s WHERE %s)")
            .formatted(large.sql(), small.sql(), on));
  }

  /** A grouped CTE, and readers that join it or test against it. */
  private GeneratedRelation sharedGrouping() {
    List<GeneratedRelation> groupings =
        choose.some(
            2,
            40,
            () -> {
              AliasedTable rows = item("t");
              String key = pick(rows, Family.NUMBER);
              return ctes.add(
                  numbers(
                      List.of(key, aggregate(rows)),
                      " FROM "
                          + rows.sql()
                          + " GROUP BY "
                          + key
                          + (choose.percent(40) ? " HAVING COUNT(*) > 1" : "")));
            });
    List<GeneratedRelation> readers =
        choose.some(
            3,
            60,
            () -> {
              AliasedTable reader = item("r");
              String key = pick(reader, Family.NUMBER);
              if (choose.percent(30)) {
                return numbers(
                    List.of(key, "g.n1"),
                    " FROM %s %s JOIN %s AS g ON g.n0 = %s WHERE %s"
                        .formatted(
                            reader.sql(),
                            choose.oneOf("", "LEFT", "RIGHT"),
                            groupings.get(0).sql(),
                            key,
                            condition(reader)));
              }
              StringBuilder where =
                  new StringBuilder(" FROM " + reader.sql() + " WHERE " + condition(reader));
              for (GeneratedRelation grouping : groupings) {
                where.append(
                    " AND %s %s (SELECT %s FROM %s%s)"
                        .formatted(
                            pick(reader, Family.NUMBER),
                            choose.percent(10) ? "NOT IN" : "IN",
                            choose.percent(20) ? choose.oneOf("n1", "MAX(n0)", "n0 + 1") : "n0",
                            grouping.sql(),
                            choose.percent(20) ? " WHERE n1 > 1" : ""));
              }
              return numbers(List.of(key, "0"), where.toString());
            });
    return GeneratedRelation.unionAll(readers);
  }

  /**
   * Totals or distinct counts of the rows before each point, or in a window of fixed length up to
   * it.
   */
  private GeneratedRelation accumulation() {
    AliasedTable point = item("a");
    AliasedTable rows = choose.percent(60) ? new AliasedTable(point.table(), "b") : item("b");
    String now = pick(point, Family.MOMENT);
    String then = pick(rows, Family.MOMENT);
    Value key = expressions.pick(point.values(), keyFamily());
    boolean countsDistinct = choose.percent(45);
    String on = then + choose.oneOf(" < ", " <= ", " <= ") + now;
    if (countsDistinct || choose.percent(40)) {
      String length =
          choose.oneOf(
              "INTERVAL '1 day'",
              "INTERVAL '31 days'",
              "INTERVAL '1 month'",
              "INTERVAL '2 days'",
              "1");
      on += " AND " + then + choose.oneOf(" > ", " >= ") + now + " - " + length;
    }
    if (choose.percent(key.family() == Family.TEXT ? 85 : 45)) {
      on += " AND " + pick(rows, key.family()) + " = " + key.sql();
    }
    List<Value> items = new ArrayList<>(List.of(key));
    if (choose.percent(35)) {
      String label = likelyHazardous(choose.percent(70) ? rows : point, Family.NUMBER).sql();
      items.add(Value.of(choose.oneOf(label, label, "SIGN(" + label + ")"), Family.NUMBER));
    }
    String keys = String.join(", ", items.stream().map(Value::sql).toList());
    Value counted = likelyHazardous(rows, Family.NUMBER);
    Stream<String> totals =
        countsDistinct
            ? Stream.of(
                "COUNT(DISTINCT "
                    + (choose.percent(20) ? expressions.neverNull(counted) : counted).sql()
                    + ")")
            : Stream.of(aggregate(rows), "COUNT(*)");
    totals.forEach(total -> items.add(Value.of(total, Family.NUMBER)));
    return select(
        items,
        " FROM %s %s %s ON %s%s GROUP BY %s%s"
            .formatted(
                point.sql(),
                choose.oneOf("JOIN", "LEFT JOIN"),
                rows.sql(),
                on,
                perhaps("AND", rows),
                keys,
                choose.percent(85) ? ", " + now : ""));
  }

  private GeneratedRelation joinOnCase() {
    AliasedTable one = item("a");
    AliasedTable other = item("b");
    Supplier<String> equality = () -> pick(one, Family.NUMBER) + " = " + pick(other, Family.NUMBER);
    return numbers(
        List.of(pick(one, Family.NUMBER), pick(other, Family.NUMBER)),
        " FROM %s %s JOIN %s ON CASE WHEN %s THEN %s %s %s END"
            .formatted(
                one.sql(),
                choose.oneOf("", "LEFT"),
                other.sql(),
                condition(one),
                equality.get(),
                choose.percent(30) ? "WHEN " + condition(other) + " THEN" : "ELSE",
                equality.get()));
  }
}
