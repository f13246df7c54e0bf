package dev.sqlwright.facts.condition;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.facts.expression.Literals;
import java.util.List;
import java.util.function.Predicate;

/** Decides whether a condition can be true of a row in which some columns are NULL. */
public final class NullRejection {
  /** From here on, two whole numbers can be one REAL. */
  private static final int EXACT_AS_REAL = 1 << 24;

  private NullRejection() {}

  /** True when the condition is certainly not true if the {@code nulled} columns are NULL. */
  public static boolean rejects(Expr condition, Predicate<Column> nulled) {
    if (failsOnDefault(condition, nulled)) {
      return true;
    } else if (condition instanceof Expr.And and) {
      return anyOf(and.terms(), term -> rejects(term, nulled));
    } else if (condition instanceof Expr.Or or) {
      return !anyOf(or.terms(), term -> !rejects(term, nulled));
    } else if (condition instanceof Expr.Assumed assumed) {
      return rejects(assumed.value(), nulled);
    } else if (condition instanceof Expr.IsNull isNull) {
      return isNull.negated() && isNull(isNull.value(), nulled);
    } else if (condition instanceof Expr.Not not && not.operand() instanceof Expr.IsNull isNull) {
      return !isNull.negated() && isNull(isNull.value(), nulled);
    } else if (condition instanceof Expr.Between between && !between.negated()) {
      return anyNull(Exprs.children(between), nulled);
    } else if (condition instanceof Expr.KeyIn in) {
      return anyNull(in.keys(), nulled);
    } else if (DynamicEquality.isAssertedBy(condition)) {
      return condition instanceof Expr.InList in
          ? isNull(in.value(), nulled)
          : anyNull(Exprs.children(condition), nulled);
    } else if (condition instanceof Expr.Subquery subquery) {
      // Only for ANY: NULL > ALL (no rows) is true, and (NULL, 1) <> (2, 3) too.
      return subquery.kind() == Expr.Subquery.Kind.ANY
          && (subquery.comparison() == Comparison.EQUAL
              || (subquery.operands().size() == 1 && !DynamicEquality.isUsedBy(subquery)))
          && anyNull(subquery.operands(), nulled);
    } else if (condition instanceof Expr.Call call && call.is(Builtin.IS_TRUE, Builtin.IS_FALSE)) {
      return anyNull(call.arguments(), nulled);
    }
    return isNull(condition, nulled);
  }

  /** Whether the value is sure to be NULL when these columns are. */
  public static boolean isNullWith(Expr value, Predicate<Column> nulled) {
    return rejects(new Expr.IsNull(value, true, value.span()), nulled);
  }

  /** {@code COALESCE(o.amount, 0) > 100} is false of a missing order. */
  private static boolean failsOnDefault(Expr condition, Predicate<Column> nulled) {
    if (!(condition instanceof Expr.Compare
        || condition instanceof Expr.InList
        || condition instanceof Expr.Between
        || condition instanceof Expr.Call)) {
      return false;
    }
    Expr withDefaults = Exprs.mapChildren(condition, operand -> orDefault(operand, nulled));
    return withDefaults != condition && Boolean.FALSE.equals(Constants.truth(withDefaults));
  }

  private static Expr orDefault(Expr operand, Predicate<Column> nulled) {
    if (operand instanceof Expr.Call call && isCoalesce(call)) {
      for (Expr argument : call.arguments()) {
        if (!isNull(argument, nulled)) {
          return keepsValue(argument, call) ? argument : operand;
        }
      }
    } else if (operand instanceof Expr.Case choice
        && choice.operand() == null
        && choice.otherwise() != null
        && choice.arms().stream().allMatch(arm -> rejects(arm.condition(), nulled))) {
      return keepsValue(choice.otherwise(), choice) ? choice.otherwise() : operand;
    }
    return operand;
  }

  /**
   * Whether a default compares as it is written, once it has the type of the whole choice. As a
   * REAL, 0.1 is more than 0.1.
   */
  private static boolean keepsValue(Expr fallback, Expr choice) {
    if (!Exprs.children(choice).stream()
        .allMatch(part -> Constants.readsAsWritten(fallback, part.type()))) {
      return false;
    } else if (choice.type().isExactNumber()
        || !(fallback instanceof Expr.Literal literal
            && literal.kind() == Expr.Literal.Kind.NUMBER)) {
      return true;
    }
    Double number = Literals.number(fallback);
    return number != null && Math.abs(number) < EXACT_AS_REAL && number.floatValue() == number;
  }

  private static boolean isNull(Expr expr, Predicate<Column> nulled) {
    if (expr instanceof Expr.ColumnRef ref) {
      return nulled.test(ref.column());
    } else if (DynamicEquality.isUsedBy(expr)) {
      return false;
    } else if (expr instanceof Expr.Compare compare) {
      return compare.operator().isStrict() && anyNull(Exprs.children(compare), nulled);
    } else if (expr instanceof Expr.Between between) {
      return isNull(between.value(), nulled);
    } else if (expr instanceof Expr.InList in) {
      return !in.items().isEmpty() && isNull(in.value(), nulled);
    } else if (expr instanceof Expr.Call call && !isCoalesce(call)) {
      return Functions.of(call.name()).strict() && anyNull(call.arguments(), nulled);
    }
    boolean nullWhenAllAre =
        expr instanceof Expr.Call
            || expr instanceof Expr.And
            || expr instanceof Expr.Or
            || expr instanceof Expr.Not
            || expr instanceof Expr.Cast
            || expr instanceof Expr.Assumed;
    return nullWhenAllAre && !anyOf(Exprs.children(expr), child -> !isNull(child, nulled));
  }

  public static boolean isCoalesce(Expr.Call call) {
    return switch (call.builtin()) {
      case COALESCE, NVL, IFNULL -> !call.arguments().isEmpty();
      default -> false;
    };
  }

  private static boolean anyNull(List<Expr> values, Predicate<Column> nulled) {
    return anyOf(values, value -> isNull(value, nulled));
  }

  private static boolean anyOf(List<Expr> exprs, Predicate<Expr> test) {
    for (Expr expr : exprs) {
      if (test.test(expr)) {
        return true;
      }
    }
    return false;
  }
}
