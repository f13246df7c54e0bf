package dev.sqlwright.facts.relation;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.expression.FallibleColumns;

/**
 * The columns for which NULL may stand in. It is not enough that no result depends on one: a CTE
 * with two readers computes its unread items too, and {@code 1 / COALESCE(n, 0)} fails for a NULL.
 */
public final class UnreadValues {
  private final RequiredColumns kept;
  private final FallibleColumns fallible;

  public UnreadValues(Facts facts) {
    kept = new RequiredColumns(facts);
    fallible = facts.fallibleColumns();
    for (Relation relation : facts.relations()) {
      if (relation instanceof Relation.Aggregate aggregate) {
        aggregate.calls().stream()
            .filter(this::mayFail)
            .forEach(call -> kept.require(call.column()));
      } else {
        // NTILE and NTH_VALUE check their arguments, and any aggregate can be a window function.
        Trees.expressions(relation).stream()
            .filter(expr -> relation instanceof Relation.Window || mayFail(expr))
            .forEach(kept::require);
      }
    }
  }

  public boolean mayBecomeNull(Column column) {
    return !kept.isRequired(column);
  }

  /** JSON_OBJECT_AGG refuses a NULL, and a FILTER may guard the argument. */
  private boolean mayFail(Relation.Aggregate.Call call) {
    return !call.has(Property.SKIPS_NULLS)
        || Trees.expressions(call).stream()
            .anyMatch(expr -> mayFail(expr) || fallible.canFail(expr));
  }

  /** A mere copy of a column adds no failure of its own. */
  private boolean mayFail(Expr expr) {
    return !(expr instanceof Expr.ColumnRef)
        && (Exprs.any(expr, Expr.Subquery.class::isInstance) || fallible.canFail(expr));
  }
}
