package dev.sqlwright.benchmarks.equivalence.generator;

import dev.sqlwright.benchmarks.equivalence.generator.SelectGenerator.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the queries that rewrite rules look for, and their near misses. Each fixes the first join
 * and the form of one SELECT, and leaves all else to chance.
 */
final class Shapes {
  private static final List<String> INNER = List.of("JOIN", "JOIN", ",");
  private static final List<String> OUTER = List.of("LEFT JOIN", "LEFT JOIN", "RIGHT JOIN");
  private static final List<String> EITHER =
      List.of("JOIN", ",", "LEFT JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN");

  private final Choices choose;
  private final Queries queries;
  private final Links links;
  private final Ctes ctes;
  private final Nesting nesting;

  Shapes(Choices choose, Queries queries, Ctes ctes, Nesting nesting) {
    this.choose = choose;
    this.queries = queries;
    this.ctes = ctes;
    this.nesting = nesting;
    links = queries.links;
  }

  GeneratedRelation any() {
    // The families put a hazard where it matters more often than chance does.
    if (choose.percent(queries.hazard == Hazard.NONE ? 32 : 60)) {
      return family().any();
    }
    return switch (choose.weighted(2, 3, 2, 3, 4, 5, 3, 6, 4, 4, 5, 3, 8, 2, 13, 4, 3, 6)) {
      case 0 ->
          unreadSide(OUTER, links::equality, choose.percent(50) ? subquery(Form.GROUPED) : table());
      case 1 -> unreadSide(INNER, links::any, table());
      case 2 -> write(select(join(EITHER, links::nullSafe, table(), table()), Form.ANY));
      case 3 -> write(select(join(EITHER, links::disjunction, table(), table()), Form.ANY));
      case 4 -> laterRow();
      case 5 -> runningTotal();
      case 6 -> write(select(join(EITHER, links::range, table(), table()), Form.ANY));
      case 7 -> neighbours();
      case 8 -> write(select(join(OUTER, links::any, table(), table()), Form.TOP_N).hidingSecond());
      case 9 ->
          write(
              select(
                  join(EITHER, links::any, table(), table()),
                  oneOf(Form.GROUPED, Form.GROUPED, Form.SUBTOTALS, Form.DISTINCT_COUNTS)));
      case 10 -> repeatedWork();
      case 11 ->
          write(
              select(
                      join(
                          EITHER,
                          links::equality,
                          table(),
                          subquery(
                              oneOf(
                                  Form.GROUPED,
                                  Form.WINDOWED,
                                  Form.DISTINCT,
                                  Form.SUBTOTALS,
                                  Form.TOP_N))),
                      Form.ANY)
                  .filtered());
      case 12 -> dated();
      case 13 ->
          write(
              select(
                  join(EITHER, links::any, subquery(Form.LIST), table()),
                  oneOf(Form.GROUPED, Form.TOP_N, Form.DISTINCT, Form.SUBTOTALS)));
      case 14 -> withSubquery();
      case 15 ->
          queries.setOperation(
              ctes.visible(), null, nesting, List.of("INTERSECT", "EXCEPT", "EXCEPT"));
      case 16 -> matchingText();
      default -> distinctInReach();
    };
  }

  private ShapeFamily family() {
    return switch (choose.weighted(23, 7, 4, 5, 14)) {
      case 0 -> new ManyReaders(choose, queries, ctes);
      case 1 -> new NarrowedBlocks(choose, queries, ctes);
      case 2 -> new OptionalSides(choose, queries, ctes);
      case 3 -> new SharedRows(choose, queries, ctes);
      default -> new NestedBlocks(choose, queries, ctes);
    };
  }

  GeneratedRelation onKey(GeneratedRelation left, GeneratedRelation right) {
    Links.Link link =
        (one, other) -> Value.named(one, "k").sql() + " = " + Value.named(other, "k").sql();
    return write(select(join(EITHER, link, left, right), Form.ANY));
  }

  private Form oneOf(Form... forms) {
    return choose.oneOf(List.of(forms));
  }

  private GeneratedRelation table() {
    return queries.hasRoom() && choose.percent(8)
        ? queries.nested(ctes.visible(), List.of(), null)
        : queries.named(ctes.visible());
  }

  /** A query of this form, as a derived table or a CTE. */
  private GeneratedRelation subquery(Form form) {
    From from =
        new From(choose, queries, ctes.visible(), List.of(), form == Form.LIST ? 90 : 15, null);
    GeneratedRelation body = select(from, form).write(Nesting.INNER);
    return choose.percent(50) ? ctes.add(body) : body;
  }

  private From join(
      List<String> kinds, Links.Link link, GeneratedRelation left, GeneratedRelation right) {
    return new From(
        choose,
        queries,
        ctes.visible(),
        List.of(),
        25,
        new From.FirstJoin(choose.oneOf(kinds), link, left, right));
  }

  private SelectGenerator select(From from, Form form) {
    return new SelectGenerator(choose, queries, from, null, form);
  }

  private GeneratedRelation write(SelectGenerator select) {
    return select.write(nesting);
  }

  private GeneratedRelation unreadSide(
      List<String> kinds, Links.Link link, GeneratedRelation side) {
    return write(
        select(
                join(kinds, link, table(), side),
                oneOf(Form.DISTINCT, Form.LIST, Form.GROUPED, Form.DISTINCT_COUNTS))
            .hidingSecond());
  }

  private From perhapsSelfJoin(List<String> kinds, Links.Link link) {
    GeneratedRelation table = table();
    return join(kinds, link, table, choose.percent(60) ? table : table());
  }

  /** "Is there a later row?", by a join. */
  private GeneratedRelation laterRow() {
    if (choose.percent(40)) {
      return write(
          select(
                  perhapsSelfJoin(EITHER, links::inequality),
                  oneOf(Form.DISTINCT, Form.DISTINCT, Form.LIST))
              .hidingSecond());
    }
    From from = perhapsSelfJoin(OUTER, links::inequality);
    return write(
        select(from, Form.ANY)
            .hidingSecond()
            .where(queries.expressions.pick(from.second(), null).sql() + " IS NULL"));
  }

  private GeneratedRelation runningTotal() {

    if (choose.percent(15)) {
      return denseRank();
    }
    SelectGenerator select =
        select(
            perhapsSelfJoin(EITHER, choose.percent(60) ? links::inequality : links::range),
            Form.RUNNING_TOTAL);
    return write(choose.percent(75) ? select.hidingSecond() : select);
  }

  /** How many different values lie before each. */
  private GeneratedRelation denseRank() {
    GeneratedRelation table = queries.named(ctes.visible());
    String key = choose.oneOf(table.outputs()).name();
    String operator = choose.oneOf(" <= ", " < ", " >= ", " > ");
    From from =
        join(
            EITHER,
            (one, other) -> Value.named(other, key).sql() + operator + Value.named(one, key).sql(),
            table,
            table);
    return write(
        select(from, Form.RUNNING_TOTAL)
            .hidingSecond()
            .groupedBy(List.of(Value.named(from.first(), key)))
            .measuring(
                Value.of(
                    "COUNT(DISTINCT " + Value.named(from.second(), key).sql() + ")",
                    Family.NUMBER)));
  }

  /** How many different values have an interval around each point. */
  private GeneratedRelation distinctInReach() {
    Expressions expressions = queries.expressions;
    Family family = choose.percent(50) ? Family.MOMENT : Family.NUMBER;
    List<Value> keys = new ArrayList<>();
    From from =
        perhapsSelfJoin(
            EITHER,
            (one, other) -> {
              keys.add(Value.of(expressions.key(expressions.pick(one, family), one), family));
              String start = expressions.key(expressions.pick(other, family), other);
              String end = expressions.key(expressions.pick(other, family), other);
              String reach =
                  choose
                      .oneOf(
                          "@ BETWEEN [ AND ]",
                          "[ <= @ AND @ < ]",
                          "[ < @ AND @ <= ]",
                          "[ < @ AND @ < ]",
                          "[ <= @ AND (@ < ] OR ] IS NULL)",
                          family == Family.MOMENT
                              ? "[ BETWEEN @ - INTERVAL '1 day' AND @"
                              : "@ BETWEEN [ AND ]")
                      .replace("[", start)
                      .replace("]", end)
                      .replace("@", keys.get(0).sql());
              if (choose.percent(75)) {
                return reach;
              }
              keys.add(expressions.pick(one, null));
              return keys.get(1).sql()
                  + " = "
                  + expressions.pick(other, keys.get(1).family()).sql()
                  + " AND "
                  + reach;
            });
    if (choose.percent(10)) {
      keys.clear();
    }
    if (keys.isEmpty() || choose.percent(30)) {
      List<Value> side = choose.percent(70) ? from.second() : from.first();
      Value label = choose.oneOf(side);
      keys.add(Value.of(expressions.key(label, side), label.family()));
    }
    String counted = expressions.key(choose.oneOf(from.second()), from.second());
    SelectGenerator select =
        select(from, Form.RUNNING_TOTAL)
            .hidingSecond()
            .groupedBy(keys)
            .measuring(Value.of("COUNT(DISTINCT " + counted + ")", Family.NUMBER));
    return write(choose.percent(70) ? select.unfiltered() : select);
  }

  private GeneratedRelation dated() {
    From from = join(EITHER, links::dates, table(), table());
    SelectGenerator select = select(from, Form.ANY);
    Value day = queries.expressions.pick(from.scope().values(), Family.MOMENT);
    if (choose.percent(queries.hazard == Hazard.CHANCE ? 50 : 15)) {
      return write(
          select.where(
              day.sql() + " >= " + queries.subqueries.oneRow(from.scope(), Family.MOMENT)));
    }
    return write(
        choose.percent(75)
            ? select.where(queries.expressions.dateTest(day, from.scope()))
            : select);
  }

  private GeneratedRelation matchingText() {
    From from = new From(choose, queries, ctes.visible(), List.of(), 20, null);
    String test =
        queries.expressions.patternTest(
            queries.expressions.key(
                queries.expressions.pick(from.scope().values(), Family.TEXT),
                from.scope().values()));
    SelectGenerator select = select(from, Form.ANY);
    return write(
        choose.percent(50)
            ? select.where(test)
            : select.showing(Value.of("(" + test + ")", Family.BOOLEAN)));
  }

  private GeneratedRelation withSubquery() {
    From from = new From(choose, queries, ctes.visible(), List.of(), 35, null);
    SelectGenerator select = select(from, Form.ANY);
    return write(
        choose.percent(35)
            ? select.showing(
                queries.subqueries.scalar(
                    from.scope(), queries.expressions.pick(from.scope().values(), null).family()))
            : select.where(queries.subqueries.anyCondition(from.scope())));
  }

  /** A numbered CTE, joined to itself on consecutive numbers. */
  private GeneratedRelation neighbours() {
    GeneratedRelation table = queries.named(ctes.visible());
    List<GeneratedRelation.Output> outputs = new ArrayList<>(table.outputs());
    List<String> names = outputs.stream().map(GeneratedRelation.Output::name).toList();
    List<String> keys = choose.percent(30) ? List.of() : List.of(choose.oneOf(names));
    List<String> joinKeys = choose.percent(10) ? List.of(choose.oneOf(names)) : keys;
    Value extra =
        queries.expressions.value(
            VisibleValues.plain(
                outputs.stream().map(o -> new Value(o.name(), o.family(), o.name())).toList()),
            null);
    outputs.add(new GeneratedRelation.Output("extra", extra.family()));
    outputs.add(new GeneratedRelation.Output("rn", Family.NUMBER));
    GeneratedRelation numbered =
        ctes.add(
            new GeneratedRelation(
                "SELECT "
                    + choose.oneOf("*", String.join(", ", names))
                    + ", "
                    + (choose.percent(10)
                        ? queries.expressions.literal(extra.family())
                        : extra.sql())
                    + " AS extra, ROW_NUMBER() OVER ("
                    + SelectGenerator.clause("PARTITION BY ", ", ", keys)
                    + " ORDER BY "
                    + choose.oneOf(names)
                    + queries.direction()
                    + ", "
                    + String.join(", ", names)
                    + ") AS rn FROM "
                    + table.asItem("t"),
                outputs));
    Links.Link link =
        (one, other) -> {
          List<String> terms = new ArrayList<>();
          joinKeys.forEach(
              key ->
                  terms.add(Value.named(one, key).sql() + " = " + Value.named(other, key).sql()));
          terms.add(
              Value.named(one, "rn").sql()
                  + " = "
                  + Value.named(other, "rn").sql()
                  + choose.oneOf(" + 1", " - 1", " + 2"));
          return String.join(" AND ", terms);
        };
    return write(select(join(EITHER, link, numbered, numbered), Form.ANY));
  }

  /** Blocks that read the same tables in the same way, each with its own aliases and filter. */
  private GeneratedRelation repeatedWork() {
    GeneratedRelation left = queries.named(ctes.visible());
    GeneratedRelation right = choose.percent(55) ? queries.named(ctes.visible()) : null;
    List<String> kinds = choose.percent(70) ? INNER : OUTER;
    String key = choose.oneOf(left.outputs()).name();
    GeneratedRelation.Output tested = choose.oneOf(left.outputs());
    boolean scalar = choose.percent(30);
    boolean grouped = scalar || right == null || choose.percent(60);
    boolean bySelector = choose.percent(35);
    boolean sameKey = choose.percent(70);
    List<GeneratedRelation> blocks = new ArrayList<>();
    while (blocks.size() < 2 || (blocks.size() < 3 && choose.percent(25))) {
      From from =
          new From(
              choose,
              queries,
              ctes.visible(),
              List.of(),
              0,
              new From.FirstJoin(choose.oneOf(kinds), Shapes::firstNumbers, left, right));
      List<Family> wanted =
          scalar ? List.of(Family.NUMBER) : blocks.isEmpty() ? null : blocks.get(0).families();
      SelectGenerator select =
          new SelectGenerator(choose, queries, from, wanted, grouped ? Form.GROUPED : Form.LIST)
              .groupedBy(
                  scalar
                      ? List.of()
                      : List.of(
                          sameKey ? Value.named(from.first(), key) : choose.oneOf(from.first())));
      if (bySelector) {
        select.where(
            Value.named(from.first(), tested.name()).sql()
                + " = "
                + queries.expressions.literal(tested.family()));
      }
      blocks.add((bySelector ? select.unfiltered() : select).write(Nesting.BRANCH));
    }
    if (!scalar) {
      return GeneratedRelation.unionAll(blocks);
    }
    List<GeneratedRelation.Output> outputs = new ArrayList<>();
    StringJoiner items = new StringJoiner(",\n", "SELECT ", "");
    for (GeneratedRelation block : blocks) {
      outputs.add(
          new GeneratedRelation.Output(queries.freeName(outputs, Family.NUMBER), Family.NUMBER));
      String value = "(" + block.sql() + ")";
      items.add(
          (choose.percent(25)
                  ? "CASE WHEN "
                      + queries.subqueries.oneRow(VisibleValues.plain(List.of()), Family.NUMBER)
                      + " > 2 THEN "
                      + value
                      + " END"
                  : value)
              + " AS "
              + outputs.get(outputs.size() - 1).name());
    }
    return new GeneratedRelation(items.toString(), outputs);
  }

  private static String firstNumbers(List<Value> one, List<Value> other) {
    return Stream.of(one, other)
        .map(
            side ->
                side.stream()
                    .filter(value -> value.family() == Family.NUMBER)
                    .map(Value::sql)
                    .findFirst()
                    .orElse("1"))
        .collect(Collectors.joining(" = "));
  }
}
