package dev.sqlwright.facts.relation;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.expression.Failures;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds statements that run only under some plans, and so cannot be given another. */
public final class PlanDependence {
  private PlanDependence() {}

  /** Why it runs only under some plans; null when nothing says so. */
  public static @Nullable String reason(List<Relation> relations) {
    for (Relation relation : relations) {
      if (relation instanceof Relation.Join join && lacksEquality(join)) {
        return "a FULL JOIN with no equality to hash runs only while the planner sees the filters above it";
      } else if (Exprs.all(Expr.Call.class, Trees.expressions(relation)).stream()
          .anyMatch(PlanDependence::mayRefusePattern)) {
        return "it matches a pattern under a collation that may forbid that";
      }
    }
    return null;
  }

  /** Even where no row gets that far, the planner tries the pattern on a table's statistics. */
  private static boolean mayRefusePattern(Expr.Call call) {
    return call.type().kind() == SqlType.Kind.BOOLEAN
        && call.arguments().stream().anyMatch(text -> text.type().collation().mayForbidSearch());
  }

  /**
   * PostgreSQL and Redshift can only hash or merge a FULL JOIN, unless a filter above lets the
   * planner make it a LEFT or inner join.
   */
  private static boolean lacksEquality(Relation.Join join) {
    Expr condition = join.condition();
    if (join.kind() != Relation.Join.Kind.FULL
        || condition == null
        || Failures.isConstant(condition)) {
      return false;
    }
    Set<Column> left = Set.copyOf(join.left().columns());
    List<Expr> terms = Conditions.of(condition);
    List<SidedComparison> equalities =
        terms.stream()
            .map(term -> SidedComparison.equality(term, left::contains))
            .filter(Objects::nonNull)
            .toList();
    // A merge takes nothing but equalities.
    return equalities.size() < terms.size()
        && equalities.stream().noneMatch(PlanDependence::canHash);
  }

  private static boolean canHash(SidedComparison equality) {
    SqlType own = equality.own().type();
    SqlType other = equality.other().type();
    return own.kind() == other.kind() || !own.isDateOrTimestamp() || !other.isDateOrTimestamp();
  }
}
