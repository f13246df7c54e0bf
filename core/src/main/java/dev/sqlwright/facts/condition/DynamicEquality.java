package dev.sqlwright.facts.condition;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * Redshift's equality on a SUPER value. Amazon defines it as false, not NULL, wherever it is not
 * true, so {@code NOT (doc = 'P')} holds of a NULL. What {@code <>} gives is not documented.
 */
final class DynamicEquality {
  private DynamicEquality() {}

  /**
   * Whether the test is such an equality, an IN or ALL that makes them, or the negated form of one.
   */
  static boolean isUsedBy(Expr test) {
    if (test instanceof Expr.Subquery subquery) {
      return isEquality(subquery.comparison())
          && (hasSuperOperand(test)
              || subquery.query().columns().stream().anyMatch(column -> column.type().isSuper()));
    }
    return (test instanceof Expr.InList
            || (test instanceof Expr.Compare compare && isEquality(compare.operator())))
        && hasSuperOperand(test);
  }

  private static boolean isEquality(@Nullable Comparison operator) {
    return operator == Comparison.EQUAL || operator == Comparison.NOT_EQUAL;
  }

  /** Whether the test is such an equality or list with no NOT, which no NULL passes. */
  static boolean isAssertedBy(Expr test) {
    return ((test instanceof Expr.InList in && !in.negated())
            || (test instanceof Expr.Compare compare && compare.operator() == Comparison.EQUAL))
        && hasSuperOperand(test);
  }

  private static boolean hasSuperOperand(Expr expr) {
    for (Expr operand : Exprs.children(expr)) {
      if (mayBeSuper(operand)) {
        return true;
      }
    }
    return false;
  }

  /** Arithmetic on a SUPER value gives another, for which the binder has no type. */
  private static boolean mayBeSuper(Expr value) {
    return value.type().isSuper()
        || (value.type().kind() == SqlType.Kind.UNKNOWN
            && value instanceof Expr.Call
            && hasSuperOperand(value));
  }
}
