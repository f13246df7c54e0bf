package dev.sqlwright.rewrite.rules.window;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.aggregate.PartialAggregates;
import dev.sqlwright.rewrite.rules.common.BlockMatch;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the subquery of {@link RunningTotals}: events on a line, grouped by their place on it, and
 * accumulated by a window. An event is a row's start, its end, or a probe where the join asks.
 */
final class RunningWindow {
  // At one place on the line, what comes before the probe counts for it.
  private static final int BEFORE = 0;
  private static final int PROBE = 1;
  private static final int AFTER = 2;

  /**
   * For which points a row counts.
   *
   * @param start one comparison, or two of which the second breaks ties
   * @param end for an interval
   */
  record Reach(List<SidedComparison> start, @Nullable SidedComparison end, boolean endMayBeNull) {
    boolean includesStart() {
      return start.get(start.size() - 1).isInclusive();
    }
  }

  private final BlockShape shape;
  private final Block.Input input;
  private final Relation.Aggregate aggregate;
  private final JoinTerms terms;
  private final Reach reach;
  private final RuleContext context;
  private final SqlWriter sql;
  private final Select totals;

  /** The equalities and then the start, and the events' column for each. */
  private final List<SidedComparison> matched = new ArrayList<>();

  private final List<String> names = new ArrayList<>();

  /** The input's columns that the block reads for each row. They are accumulated apart. */
  private final Map<Column, String> labels = new LinkedHashMap<>();

  private final Set<Block.Input> partners = new LinkedHashSet<>();
  private final String turn;
  private final String sign;
  private final boolean probed;

  /** Whether the input's own rows are the events, so that the window can read its columns. */
  private final boolean direct;

  /** How the window reads each of {@link #matched}. */
  private final List<String> places = new ArrayList<>();

  /** What a row contributes, with the name of its column among the events. */
  private final Map<String, String> contributions = new LinkedHashMap<>();

  RunningWindow(
      BlockShape shape, Block.Input input, JoinTerms terms, Reach reach, RuleContext context) {
    this.shape = shape;
    this.input = input;
    this.terms = terms;
    this.reach = reach;
    this.context = context;
    aggregate = Objects.requireNonNull(shape.block().aggregate());
    sql = context.sql();
    totals = sql.select(shape);
    matched.addAll(terms.equalities());
    matched.addAll(reach.start());
    for (SidedComparison comparison : matched) {
      names.add(sql.freshName(RuleWording.hint(comparison.own())));
      partners.addAll(shape.inputsOf(comparison.other()));
    }
    turn = sql.freshName("turn");
    sign = sql.freshName("sign");
    PartialAggregates parts = PartialAggregates.belowJoin(shape, Set.of(input), context);
    List<Expr> above = parts.expressionsAbove(call -> !isDenseRank(call));
    for (Column label : parts.keys(shape.termsOf(input), above)) {
      labels.put(label, sql.freshName(label.name()));
    }
    probed = reach.end() != null || !labels.isEmpty() || !isSelfJoin();
    direct =
        !probed
            && matched.stream()
                    .map(comparison -> Exprs.asColumn(comparison.own()))
                    .distinct()
                    .count()
                == matched.size()
            && matched.stream().allMatch(comparison -> comparison.own() instanceof Expr.ColumnRef);
    matched.forEach(
        comparison ->
            places.add(
                direct ? totals.expressions().write(comparison.own()) : names.get(places.size())));
  }

  /** Whether every place at which the join asks is that of a row of the input itself. */
  private boolean isSelfJoin() {
    Map<Column, Column> twins =
        partners.size() == 1 ? BlockMatch.twins(input, partners.iterator().next()) : null;
    return twins != null
        && terms.local().isEmpty()
        && matched.stream()
            .allMatch(
                comparison ->
                    Exprs.same(BlockMatch.translate(comparison.own(), twins), comparison.other()));
  }

  /** Whether it counts the distinct places that are passed, in a group that asks at one place. */
  private boolean isDenseRank(Relation.Aggregate.Call call) {
    Expr counted = PartialAggregates.value(call);
    return call.distinct()
        && call.is(Builtin.COUNT)
        && counted != null
        && reach.start().size() == 1
        && reach.end() == null
        && aggregate.sets().isEmpty()
        && Exprs.same(counted, reach.start().get(0).own())
        && matched.stream()
            .allMatch(
                comparison ->
                    aggregate.keys().stream()
                        .anyMatch(key -> Exprs.same(key.value(), comparison.other())));
  }

  Patch patch() {
    checkPreconditions();
    Set<Block.Input> only = Set.of(input);
    BlockEdit edit = sql.edit(shape).drop(shape.termsOf(input));
    String alias = edit.aliasFor(only, "running");
    edit.rename(only, alias, labels);
    for (String key : Stream.concat(partitions().stream(), order().stream()).toList()) {
      totals.item(key, places.contains(key) ? names.get(places.indexOf(key)) : key).groupBy(key);
    }
    PartialAggregates parts = PartialAggregates.belowJoin(shape, only, context);
    for (Relation.Aggregate.Call call : aggregate.calls()) {
      if (isDenseRank(call) && !labels.isEmpty()) {
        throw new Refusal("it counts distinct values across the groups of the window");
      }
      edit.expressions()
          .rename(
              call.column(),
              isDenseRank(call)
                  ? "COALESCE(MAX("
                      + alias
                      + "."
                      + totals.compute(accumulated("SUM", "MAX", "1"), "rank")
                      + "), 0)"
                  : parts.finalForm(
                      call, edit.expressions(), partial -> alias + "." + running(partial)));
    }
    for (int i = 0; i < matched.size(); i++) {
      edit.addJoinTerm(
          input,
          alias + "." + names.get(i) + " = " + edit.expressions().operand(matched.get(i).other()),
          partners);
    }
    if (probed) {
      edit.addJoinTerm(input, alias + "." + turn + " = " + PROBE, partners);
    }
    if (probed || !reach.includesStart()) {
      // A point that no row reaches has no match.
      edit.addJoinTerm(
          input,
          alias
              + "."
              + running(new PartialAggregates.Partial(PartialAggregates.Kind.COUNT, null))
              + " > 0",
          partners);
    }
    if (direct) {
      keepStarted(totals.from(only, terms.local()));
    } else {
      totals.from(sql.parenthesized(events()) + " AS " + sql.freshName("events"));
    }
    return edit.replace(only, totals.parenthesized() + " AS " + alias).patch();
  }

  private void checkPreconditions() {
    context.requireMovable(shape);
    List<SidedComparison> comparisons = new ArrayList<>(matched);
    if (reach.end() != null) {
      comparisons.add(reach.end());
      if (reach.endMayBeNull()) {
        PartialAggregates.requireNoRow(reach.end().own(), context);
      }
    }
    comparisons.forEach(comparison -> requireSortable(comparison, context));
    requireInnerPoints(shape, partners, context);
    for (SidedComparison tieBreak : reach.start().subList(1, reach.start().size())) {
      context.require(
          Stream.of(tieBreak.own(), tieBreak.other()).allMatch(this::isNeverNull),
          "the column that breaks ties can be NULL");
    }
    List<BlockShape.Term> copied = shape.termsWithin(partners);
    copied.addAll(shape.termsOf(input));
    context.requireRepeatable(Stream.concat(partners.stream(), Stream.of(input)).toList(), copied);
  }

  /** Each side is computed and sorted for all its rows, before the two are compared. */
  static void requireSortable(SidedComparison comparison, RuleContext context) {
    context.requireComparesAlike(comparison);
    context.requireCannotFail(comparison.own());
    context.requireCannotFail(comparison.other());
  }

  /**
   * For a row that an outer join left unmatched, COALESCE(day, ...) is a place that no probe has.
   */
  static void requireInnerPoints(BlockShape shape, Set<Block.Input> partners, RuleContext context) {
    context.require(
        partners.stream().noneMatch(shape::isOuter),
        "the points come from the optional side of an outer join");
  }

  private boolean isNeverNull(Expr value) {
    Set<Block.Input> read = shape.inputsOf(value);
    return read.size() == 1
        && context.facts().nullability().of(read.iterator().next().relation(), value)
            == Nullability.NOT_NULL;
  }

  private List<String> partitions() {
    List<String> columns = new ArrayList<>(places.subList(0, terms.equalities().size()));
    columns.addAll(labels.values());
    return columns;
  }

  private List<String> order() {
    List<String> columns =
        new ArrayList<>(places.subList(terms.equalities().size(), places.size()));
    if (probed) {
      columns.add(turn);
    }
    return columns;
  }

  /** The name under which the window gives a partial aggregate. */
  private String running(PartialAggregates.Partial partial) {
    Expr argument = partial.argument();
    ExprWriter writer = sql.expressions(shape);
    String hint = partial.hint();
    String value = argument == null ? "1" : writer.write(argument);
    boolean always = argument == null || isNeverNull(argument);
    if (argument != null && !always) {
      PartialAggregates.requireNoRow(argument, context);
    }
    String counted =
        argument == null || always
            ? "1"
            : "CASE WHEN " + writer.operand(argument) + " IS NOT NULL THEN 1 ELSE 0 END";
    String function = partial.function().name();
    if (partial.function() == PartialAggregates.Kind.COUNT) {
      return totals.compute(accumulated("SUM", "SUM", counted), hint);
    } else if (reach.end() == null) {
      return totals.compute(accumulated(function, function, value), hint);
    }
    // What an interval added must be taken away exactly.
    context.require(
        partial.function() == PartialAggregates.Kind.SUM
            && argument != null
            && argument.type().hasFixedScale()
            && (context.isColumnStore() || !mayBeInfinite(argument, new HashSet<>())),
        "MIN, MAX and inexact sums cannot be taken back at the end of an interval");
    return totals.compute(
        sumOverIntervals(Objects.requireNonNull(argument), always ? null : counted), hint);
  }

  /** A NUMERIC that declares no precision can hold Infinity, and ROUND hands it on. */
  private boolean mayBeInfinite(Expr value, Set<Column> seen) {
    SqlType type = value.type();
    if (type.isInteger() || (type.kind() == SqlType.Kind.DECIMAL && type.size() > 0)) {
      return false;
    } else if (value instanceof Expr.Literal literal) {
      return literal.kind() == Expr.Literal.Kind.STRING;
    } else if (type.kind() != SqlType.Kind.DECIMAL) {
      return type.kind() != SqlType.Kind.BOOLEAN;
    }
    List<Expr> sources = Exprs.children(value);
    if (value instanceof Expr.ColumnRef ref) {
      if (!seen.add(ref.column())) {
        return false;
      }
      sources = context.facts().origins().inputs(ref.column());
    } else if (value instanceof Expr.Case choice) {
      sources = new ArrayList<>(choice.arms().stream().map(Expr.Case.When::result).toList());
      Stream.ofNullable(choice.otherwise()).forEach(sources::add);
    }
    return sources.isEmpty() || sources.stream().anyMatch(source -> mayBeInfinite(source, seen));
  }

  /** Without {@code counted}, which is 1 for a value and 0 for a NULL, no value is NULL. */
  private String sumOverIntervals(Expr argument, @Nullable String counted) {
    ExprWriter writer = sql.expressions(shape);
    String value = writer.write(argument);
    SqlType type = argument.type();
    String arms = "";
    if (type.kind() == SqlType.Kind.DECIMAL && !context.isColumnStore()) {
      // PostgreSQL's NaN cannot be subtracted again, so it is counted apart.
      String notNumbers = "CASE WHEN " + writer.operand(argument) + " = 'NaN' THEN 1 ELSE 0 END";
      arms =
          " WHEN "
              + accumulated("SUM", "SUM", notNumbers)
              + " > 0 THEN "
              + "CAST('NaN' AS NUMERIC("
              + (Math.max(type.scale(), 0) + 1)
              + ","
              + type.scale()
              + "))";
      value = "NULLIF(" + value + ", 'NaN')";
    } else if (type.kind() == SqlType.Kind.BIGINT) {
      // The least BIGINT has no opposite.
      value = "CAST(" + value + " AS NUMERIC(19))";
    }
    String sum = accumulated("SUM", "SUM", value);
    if (type.kind() == SqlType.Kind.BIGINT && context.isColumnStore()) {
      // There a sum of BIGINTs is a BIGINT.
      sum = sql.cast(sum, type);
    }
    if (counted != null) {
      return "CASE"
          + arms
          + " WHEN "
          + accumulated("SUM", "SUM", counted)
          + " > 0 THEN "
          + sum
          + " END";
    }
    return arms.isEmpty() ? sum : "CASE" + arms + " ELSE " + sum + " END";
  }

  private String accumulated(String alongLine, String atOnePlace, String contribution) {
    String column =
        direct
            ? contribution
            : contributions.computeIfAbsent(contribution, unused -> sql.freshName("value"));
    String direction = reach.start().get(0).isLowerBound() ? " DESC" : "";
    return alongLine
        + "("
        + atOnePlace
        + "("
        + (reach.end() == null ? column : column + " * " + sign)
        + ")) OVER ("
        + (partitions().isEmpty() ? "" : "PARTITION BY " + String.join(", ", partitions()) + " ")
        + "ORDER BY "
        + String.join(
            ", ", order().stream().map(key -> key.equals(turn) ? key : key + direction).toList())
        + " ROWS BETWEEN UNBOUNDED PRECEDING AND "
        + (probed || reach.includesStart() ? "CURRENT ROW" : "1 PRECEDING")
        + ")";
  }

  private String events() {
    List<String> branches = new ArrayList<>();
    SidedComparison end = reach.end();
    branches.add(rowEvents(null, reach.includesStart() ? BEFORE : AFTER));
    if (end != null) {
      branches.add(rowEvents(end, end.isInclusive() ? AFTER : BEFORE));
    }
    if (probed) {
      branches.add(probes());
    }
    return String.join("\nUNION ALL\n", branches);
  }

  private String probes() {
    Select probes = sql.select(shape).from(partners, shape.termsWithin(partners));
    ExprWriter writer = probes.expressions().qualified();
    matched.forEach(comparison -> probes.item(writer.write(comparison.other())));
    if (!labels.isEmpty()) {
      Select values = sql.select(shape).distinct().from(Set.of(input), terms.local());
      labels.forEach((column, name) -> values.item(values.expressions().write(column), name));
      probes.join(values.parenthesized() + " AS " + sql.freshName("labels"), List.of());
      labels.values().forEach(probes::item);
    }
    probes.item(Integer.toString(PROBE));
    contributions.keySet().forEach(unused -> probes.item("NULL"));
    return (reach.end() == null ? probes : probes.item("0")).text();
  }

  /** The events at the rows' starts or, given its comparison, at their ends. */
  private String rowEvents(@Nullable SidedComparison atEnd, int turnTaken) {
    Select events = sql.select(shape).from(Set.of(input), terms.local());
    ExprWriter writer = events.expressions();
    for (int i = 0; i < matched.size(); i++) {
      events.item(
          writer.write((atEnd != null && i == matched.size() - 1 ? atEnd : matched.get(i)).own()),
          names.get(i));
    }
    labels.forEach((column, name) -> events.item(writer.write(column), name));
    if (probed) {
      events.item(Integer.toString(turnTaken), turn);
    }
    contributions.forEach(events::item);
    Expr start = reach.start().get(0).own();
    String from = writer.operand(start);
    SidedComparison end = reach.end();
    if (end != null) {
      // An empty interval would subtract before it adds.
      String to = writer.operand(end.own());
      String ordered = from + (reach.includesStart() && end.isInclusive() ? " <= " : " < ") + to;
      // As a BIGINT, the least INTEGER has an opposite.
      events.item("CAST(" + (atEnd == null ? 1 : -1) + " AS BIGINT)", sign);
      events.where(
          reach.endMayBeNull() && atEnd == null
              ? "(" + ordered + " OR (" + to + " IS NULL AND " + from + " IS NOT NULL))"
              : ordered);
    } else {
      keepStarted(events);
    }
    return events.text();
  }

  private void keepStarted(Select rows) {
    Expr start = reach.start().get(0).own();
    if (!isNeverNull(start)) {
      // IS NOT NULL is false of a row with a NULL field, which still has its place in the order.
      rows.where(
          rows.expressions().operand(start)
              + (start.type().mayBeRow() ? " IS DISTINCT FROM NULL" : " IS NOT NULL"));
    }
  }
}
