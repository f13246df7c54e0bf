package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.expression.EqualValues;
import dev.sqlwright.facts.expression.Interchangeable;
import java.util.ArrayList;
import java.util.List;

/** Carries bounds along comparisons of two columns, as in a join on a range of times. */
final class Inequalities {
  /** Each is tried with every term, so only this many are. */
  private static final int MOST_COMPARISONS = 8;

  private Inequalities() {}

  /** {@code a >= b AND b >= 5} gives {@code a >= 5}. */
  static List<Expr> implied(List<Expr> condition) {
    List<Expr> said = new ArrayList<>(0);
    int tried = 0;
    for (Expr term : condition) {
      for (Expr.Compare step : orderings(term)) {
        if (step.left() instanceof Expr.ColumnRef greater
            && step.right() instanceof Expr.ColumnRef less
            && step.operator() != Comparison.EQUAL
            && !greater.type().isText()
            && Interchangeable.comparesAlike(greater.type(), less.type())
            && tried++ < MOST_COMPARISONS) {
          condition.forEach(other -> orderings(other).forEach(bound -> extend(step, bound, said)));
        }
      }
    }
    return said;
  }

  private static void extend(Expr.Compare step, Expr.Compare bound, List<Expr> said) {
    Expr greater = step.left();
    Expr less = step.right();
    if (!EqualValues.survivesRetyping(bound, less.type(), greater.type())
        || !EqualValues.survivesRetyping(bound, greater.type(), less.type())) {
      return;
    }
    Expr.Compare carried;
    if (Exprs.same(bound.left(), less) && Exprs.columns(bound.right()).isEmpty()) {
      carried = new Expr.Compare(Comparison.GREATER_OR_EQUAL, greater, bound.right(), bound.span());
    } else if (Exprs.same(bound.right(), greater) && Exprs.columns(bound.left()).isEmpty()) {
      carried = new Expr.Compare(Comparison.LESS_OR_EQUAL, less, bound.left(), bound.span());
    } else {
      return;
    }
    said.add(ordersAlike(step, carried) ? carried : Conditions.unproved(carried));
  }

  /**
   * Whether the bound compares in the order that the step does. Beside text a citext sorts as text.
   * Beside a time with a zone, 02:30 on the night that the clocks skip it is later than 03:00.
   */
  private static boolean ordersAlike(Expr.Compare step, Expr.Compare bound) {
    boolean addsZone =
        bound.right().type().kind() == SqlType.Kind.TIMESTAMPTZ
            && Exprs.any(step, side -> side.type().kind() == SqlType.Kind.TIMESTAMP);
    return !addsZone && EqualValues.cannotTellApart(bound);
  }

  /** What the term says in the form "the left is at least the right". */
  private static List<Expr.Compare> orderings(Expr term) {
    List<Expr.Compare> found = new ArrayList<>(2);
    for (Expr.Compare compare : Conditions.comparisons(term)) {
      Comparison operator = compare.operator();
      if (operator.isStrict() && operator != Comparison.NOT_EQUAL) {
        if (!operator.holds(-1)) {
          found.add(compare);
        }
        if (!operator.holds(1)) {
          found.add(
              new Expr.Compare(
                  operator.mirrored(),
                  /* left= */ compare.right(),
                  /* right= */ compare.left(),
                  term.span()));
        }
      }
    }
    return found;
  }
}
