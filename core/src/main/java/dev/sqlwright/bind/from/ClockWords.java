package dev.sqlwright.bind.from;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import java.util.List;

/**
 * Finds strings such as {@code 'now'} that the server turns into a date when it parses the text, so
 * that a view keeps that date. {@code 'now'::text::date} reads the clock at each run.
 */
final class ClockWords {
  private ClockWords() {}

  static boolean areFixedIn(Query query) {
    return Trees.throughDefinitions(query.root()).stream().anyMatch(ClockWords::areFixedIn);
  }

  private static boolean areFixedIn(Relation relation) {
    if (relation instanceof Relation.SetOperation operation) {
      for (Query branch : operation.branches()) {
        for (Relation.Project list :
            Trees.only(Relation.Project.class, Trees.beneath(branch.root()))) {
          for (Relation.Computed output : list.outputs()) {
            int at = branch.columns().indexOf(output.column());
            if (namesClock(output.value()) && mayBeDate(operation.columns(), at)) {
              return true;
            }
          }
        }
      }
    } else if (relation instanceof Relation.Values values) {
      for (List<Expr> row : values.rows()) {
        for (int at = 0; at < row.size(); at++) {
          if (namesClock(row.get(at)) && mayBeDate(values.columns(), at)) {
            return true;
          }
        }
      }
    }
    return Trees.expressions(relation).stream()
        .anyMatch(root -> Exprs.any(root, ClockWords::readsOneAsDate));
  }

  private static boolean readsOneAsDate(Expr node) {
    List<Expr> operands = Exprs.children(node);
    if (operands.stream().noneMatch(ClockWords::namesClock)) {
      return false;
    }
    // The label in CASE day WHEN CURRENT_DATE THEN 'today' is compared with nothing.
    boolean labels =
        node instanceof Expr.Case choice
            && choice.arms().stream().noneMatch(arm -> namesClock(arm.condition()));
    return mayBeDate(node.type())
        || (node instanceof Expr.Subquery list && mayBeDate(list.query().columns(), 0))
        || (!labels
            && operands.stream()
                .anyMatch(other -> !(other instanceof Expr.Literal) && mayBeDate(other.type())));
  }

  private static boolean namesClock(Expr value) {
    return value instanceof Expr.Literal literal && literal.isClockWord();
  }

  private static boolean mayBeDate(List<Column> columns, int at) {
    return at >= 0 && at < columns.size() && mayBeDate(columns.get(at).type());
  }

  /** A type that we do not know may be a domain over a date. */
  private static boolean mayBeDate(SqlType type) {
    return !type.isText() && !type.isNumber() && type.kind() != SqlType.Kind.BOOLEAN;
  }
}
