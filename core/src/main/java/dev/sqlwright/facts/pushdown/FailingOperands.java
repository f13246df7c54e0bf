package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.FunctionCall;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.facts.expression.Failures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values that can make an operator fail, such as its divisors. Overflow does not count, nor a
 * value that a CASE around it tests, as in {@code CASE WHEN n > 0 THEN total / n END}.
 */
final class FailingOperands {
  private final List<Expr> found = new ArrayList<>(0);

  private final IdentityHashMap<Relation, List<Expr>> known;

  private final List<Relation.Aggregate.Call> calls;

  private FailingOperands(IdentityHashMap<Relation, List<Expr>> known, Relation step) {
    this.known = known;
    Relation.Aggregate aggregate = Trees.aggregateBeneath(step);
    calls = aggregate == null ? List.of() : aggregate.calls();
  }

  /**
   * @param relations inputs and subqueries first
   */
  static IdentityHashMap<Relation, List<Expr>> of(List<Relation> relations) {
    IdentityHashMap<Relation, List<Expr>> known = new IdentityHashMap<>();
    relations.forEach(step -> known.put(step, new FailingOperands(known, step).of(step)));
    return known;
  }

  private List<Expr> of(Relation step) {
    Trees.expressions(step).forEach(expr -> search(expr, Set.of()));
    if (step instanceof Relation.Generate call && Failures.canFail(call)) {
      found.addAll(call.arguments());
    } else if (step instanceof Relation.Limit) {
      Trees.expressions(step).forEach(count -> add(count, Set.of()));
    } else if (step instanceof Relation.Aggregate aggregate) {
      aggregate.calls().forEach(call -> addArguments(call, call.arguments(), call.filter()));
    } else if (step instanceof Relation.Window window) {
      window.calls().forEach(call -> addArguments(call, call.arguments(), call.filter()));
    } else if (step instanceof Relation.Join join && join.right() instanceof Relation.Generate) {
      addOuter(join.right(), join.left().columns(), Set.of());
    } else if (step instanceof Relation.Join join
        && join.right() instanceof Relation.Derived lateral) {
      addOuter(lateral.input(), lateral.outerColumns(), Set.of());
    }
    return found;
  }

  /** A FILTER that tests an argument is trusted, as a CASE is. */
  private void addArguments(FunctionCall call, List<Expr> arguments, @Nullable Expr filter) {
    for (Expr argument : arguments) {
      if (call.has(Property.CHECKS_ARGUMENTS)
          || (call.is(Builtin.ARRAY_AGG) && argument.type().kind() == SqlType.Kind.ARRAY)) {
        addWithNull(argument, filter == null ? Set.of() : Exprs.columns(filter));
      }
    }
  }

  /** For a function that may fail on NULL, so that it also matters whether the value is one. */
  private void addWithNull(Expr operand, Set<Column> tested) {
    add(new Expr.IsNull(operand, false, operand.span()), tested);
  }

  private void search(Expr expr, Set<Column> tested) {
    List<Expr> operands = Exprs.children(expr);
    if (expr instanceof Expr.Case choice) {
      Expr first = choice.operand() == null ? choice.arms().get(0).condition() : choice.operand();
      Set<Column> testedHere = new HashSet<>(tested);
      Exprs.addColumns(first, testedHere);
      choice.arms().forEach(arm -> Exprs.addColumns(arm.condition(), testedHere));
      operands.forEach(part -> search(part, part == first ? tested : testedHere));
      return;
    } else if (expr instanceof Expr.Subquery subquery) {
      addOuter(subquery.query().root(), subquery.outerColumns(), tested);
      if (Failures.canFail(subquery)) {
        subquery
            .outerColumns()
            .forEach(outer -> add(new Expr.ColumnRef(outer, expr.span()), tested));
      }
    } else if (!(expr instanceof Expr.Cast cast && cast.value().type().isNumber())
        && Failures.canFailWithoutOverflow(expr)) {
      boolean divides =
          expr instanceof Expr.Call call && call.is(Builtin.DIVIDE, Builtin.REMAINDER);
      if (expr instanceof Expr.Call call && !Functions.of(call.name()).strict()) {
        operands.forEach(operand -> addWithNull(operand, tested));
      } else {
        operands.stream().skip(divides ? 1 : 0).forEach(operand -> add(operand, tested));
      }
    }
    operands.forEach(operand -> search(operand, tested));
  }

  /** Those inside a correlated query that read the row around it. */
  private void addOuter(Relation query, Collection<Column> outer, Set<Column> tested) {
    for (Relation step : outer.isEmpty() ? List.<Relation>of() : Trees.beneath(query)) {
      for (Expr operand : known.getOrDefault(step, List.of())) {
        if (!Collections.disjoint(outer, Exprs.columns(operand))) {
          add(operand, tested);
        }
      }
    }
  }

  private void add(Expr operand, Set<Column> tested) {
    if (Exprs.hasSubquery(operand)
        || !Exprs.columns(operand).stream().allMatch(column -> isAmong(column, tested))) {
      found.add(operand);
    }
  }

  /** Each mention of an aggregate has a column of its own. */
  private boolean isAmong(Column column, Set<Column> tested) {
    return tested.contains(column)
        || calls.stream()
            .filter(call -> call.column() == column)
            .anyMatch(
                call ->
                    calls.stream()
                        .anyMatch(
                            other -> tested.contains(other.column()) && areAlike(call, other)));
  }

  private static boolean areAlike(Relation.Aggregate.Call a, Relation.Aggregate.Call b) {
    List<Expr> ours = Trees.expressions(a);
    List<Expr> theirs = Trees.expressions(b);
    return a.function().equals(b.function())
        && ours.size() == theirs.size()
        && IntStream.range(0, ours.size()).allMatch(i -> Exprs.same(ours.get(i), theirs.get(i)));
  }
}
