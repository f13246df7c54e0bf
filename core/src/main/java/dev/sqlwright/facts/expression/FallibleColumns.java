package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.relation.Origins;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a subquery, CTE or view computes by a bare division, by parsing text, by a cast
 * that may meet a NaN, or by a look-up that may find two rows. An engine inlines such a query, and
 * computes the column only for the rows that get as far as its reader. Overflow, and what a CASE
 * guards, do not count: a view that many queries read would have met those already.
 */
public final class FallibleColumns {
  private final Origins origins;
  private final Dialect dialect;
  private final Map<Column, Boolean> known = new HashMap<>();

  public FallibleColumns(Origins origins, Dialect dialect) {
    this.dialect = dialect;
    this.origins = origins;
  }

  /** Whether the expression can fail, by itself or in one of these columns. */
  public boolean canFail(Expr expr) {
    return Exprs.any(expr, node -> Failures.canFail(node) || failsForSomeOuterRow(node))
        || Exprs.columns(expr).stream().anyMatch(this::contains);
  }

  public boolean contains(Column column) {
    Boolean fallible = known.get(column);
    if (fallible == null) {
      // A recursive CTE leads back here.
      known.put(column, false);
      fallible =
          isComputedLate(origins.producer(column))
              ? origins.inputs(column).stream().anyMatch(this::failsUnguarded)
              : readsSparedKey(column);
      known.put(column, fallible);
    }
    return fallible;
  }

  /**
   * A reader's test of a grouping key sinks below the grouping, and there it can come before a join
   * or a costly filter that spares the key.
   */
  private boolean readsSparedKey(Column column) {
    Relation producer = origins.producer(column);
    Relation.Aggregate aggregate =
        producer instanceof Relation.Project ? Trees.aggregateBeneath(producer) : null;
    if (aggregate == null) {
      return false;
    }
    List<Expr> values = origins.inputs(column);
    return aggregate.keys().stream()
            .anyMatch(
                key ->
                    values.stream().anyMatch(value -> Exprs.columns(value).contains(key.column()))
                        && failsUnguarded(key.value()))
        && Trees.throughDefinitions(aggregate.input()).stream()
            .anyMatch(FallibleColumns::dropsRowsLate);
  }

  private static boolean dropsRowsLate(Relation step) {
    return step instanceof Relation.Join
        || (step instanceof Relation.Filter filter
            && Exprs.any(
                filter.condition(),
                node ->
                    node instanceof Expr.Subquery
                        || (node instanceof Expr.Call && !Failures.isConstant(node))));
  }

  /** Whether a column of the query can fail in these ways, be it computed from groups. */
  public boolean hasAny(Query query) {
    return query.columns().stream()
        .flatMap(column -> origins.inputs(column).stream())
        .anyMatch(this::failsUnguarded);
  }

  /** Whether any step at or beneath the root can fail in these ways, subqueries included. */
  public boolean anywhereIn(Relation root) {
    return Trees.beneath(root).stream()
        .anyMatch(
            step ->
                step instanceof Relation.Use
                    ? !inside(step, column -> true).isEmpty()
                    : Trees.expressions(step).stream().anyMatch(this::failsUnguarded));
  }

  /**
   * The filters and results of groups inside a subquery, CTE or view that can fail in these ways.
   * An engine spares them the rows that a filter of their reader rules out.
   */
  public List<Expr> inside(Relation input, Predicate<Column> required) {
    List<Expr> found = new ArrayList<>();
    Set<Relation> seen = Trees.identitySet();
    for (Deque<Relation> next = new ArrayDeque<>(List.of(input)); !next.isEmpty(); ) {
      Relation relation = next.pop();
      if (!seen.add(relation)) {
        continue;
      }
      next.addAll(
          relation instanceof Relation.Use use
              ? List.of(use.definition().body().root())
              : relation.inputs());
      if (relation instanceof Relation.Filter || relation instanceof Relation.Join) {
        found.addAll(Trees.expressions(relation));
      } else if (relation instanceof Relation.Aggregate
          || (relation instanceof Relation.Project && !isComputedLate(relation))) {
        relation.columns().stream().filter(required).map(origins::inputs).forEach(found::addAll);
      }
    }
    found.removeIf(expr -> !failsUnguarded(expr));
    return found;
  }

  /** How many terms of these filters and joins can fail in these ways. */
  public int countConditions(List<Relation> relations) {
    return (int) conditions(relations).count();
  }

  /** The columns that those terms read, and all that these are made from. */
  public Set<Column> readByConditions(List<Relation> relations) {
    Set<Column> read = new HashSet<>();
    for (Deque<Expr> next = new ArrayDeque<>(conditions(relations).toList()); !next.isEmpty(); ) {
      for (Column column : Exprs.columns(next.pop())) {
        if (read.add(column)) {
          next.addAll(origins.inputs(column));
        }
      }
    }
    return read;
  }

  private Stream<Expr> conditions(List<Relation> relations) {
    return relations.stream()
        .filter(step -> step instanceof Relation.Filter || step instanceof Relation.Join)
        .flatMap(step -> Trees.expressions(step).stream())
        .flatMap(condition -> Conditions.of(condition).stream())
        .filter(this::failsUnguarded);
  }

  private static boolean isComputedLate(@Nullable Relation producer) {
    return producer instanceof Relation.Use
        || producer instanceof Relation.SetOperation
        || (producer instanceof Relation.Project && Trees.aggregateBeneath(producer) == null);
  }

  /** Whether it holds a bare division or parses text, itself or in one of these columns. */
  public boolean failsUnguarded(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return contains(ref.column());
    } else if (expr instanceof Expr.Case choice) {
      return failsUnguarded(choice.arms().get(0).condition())
          || (choice.operand() != null && failsUnguarded(choice.operand()));
    }
    return dividesOrParses(expr)
        || mayCastNaN(expr)
        || failsForSomeOuterRow(expr)
        || Exprs.children(expr).stream().anyMatch(this::failsUnguarded);
  }

  private boolean failsForSomeOuterRow(Expr node) {
    return node instanceof Expr.Subquery subquery
        && !subquery.outerColumns().isEmpty()
        && ((subquery.kind() == Expr.Subquery.Kind.SCALAR && Failures.canFail(subquery))
            || anywhereIn(subquery.query().root()));
  }

  /** Floats can be NaN, and so can PostgreSQL's NUMERIC. No integer stands for it. */
  private boolean mayCastNaN(Expr node) {
    return node instanceof Expr.Cast cast
        && cast.type().isInteger()
        && Failures.canFail(cast)
        && Exprs.columns(cast).stream()
            .filter(column -> !(origins.producer(column) instanceof Relation.Aggregate))
            .anyMatch(column -> hasNaN(column.type()));
  }

  private boolean hasNaN(SqlType type) {
    return type.isNumber()
        && !(dialect.has(Capability.DISTRIBUTION_KEYS) ? type.isExactNumber() : type.isInteger());
  }

  private static boolean dividesOrParses(Expr node) {
    if (node instanceof Expr.Cast cast) {
      return cast.value().type().isText() && Failures.canFail(cast);
    } else if (node instanceof Expr.Call call
        && call.is(Builtin.DIVIDE, Builtin.REMAINDER, Builtin.MOD)
        && call.arguments().size() == 2) {
      return Failures.mayDivideByZero(call);
    }
    return node instanceof Expr.Call call
        && call.is(Builtin.TO_DATE, Builtin.TO_TIMESTAMP, Builtin.TO_NUMBER, Builtin.DATE)
        && call.arguments().stream()
            .anyMatch(text -> text.type().isText() && !Failures.isConstant(text));
  }
}
