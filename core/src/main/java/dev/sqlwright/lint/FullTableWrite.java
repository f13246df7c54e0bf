package dev.sqlwright.lint;

import dev.sqlwright.api.lint.RuleDoc;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Write;
import dev.sqlwright.config.Severity;
import dev.sqlwright.facts.Conditions;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

final class FullTableWrite implements Rule {
  private static final RuleDoc DOC =
      new RuleDoc(
          "full-table-write",
          Severity.HIGH,
          "An UPDATE or DELETE that nothing restricts.",
          """
          It changes every row of the table. A WHERE that is always true does not help, nor does
          one that only tests the other tables of FROM or USING. To empty a table on purpose,
          write TRUNCATE.\
          """,
          "DELETE FROM orders WHERE status = 'test' OR 1 = 1",
          "DELETE FROM orders WHERE status = 'test'");

  @Override
  public RuleDoc doc() {
    return DOC;
  }

  @Override
  public void check(Inspection inspection) {
    for (Write write : inspection.statement().writes()) {
      Relation.Scan target = write.targetScan();
      boolean deletes = write.kind() == Write.Kind.DELETE;
      if ((!deletes && write.kind() != Write.Kind.UPDATE)
          || target == null
          || write.rows() == null) {
        continue;
      }
      FromClause from = FromClause.of(write.rows());
      Set<Column> own = new HashSet<>(target.columns());
      boolean restricted = from.hasOpaqueJoin();
      for (Expr condition : from.conditions()) {
        restricted |= restricts(condition, own);
      }
      if (!restricted) {
        String verb = deletes ? "DELETE" : "UPDATE";
        inspection.report(
            write.span(),
            verb + (deletes ? " removes" : " changes") + " every row of " + write.target().name(),
            from.conditions().isEmpty()
                ? "add a WHERE clause" + (deletes ? ", or write TRUNCATE if that is meant" : "")
                : "its WHERE is true of every row; add a condition on the table's own columns",
            verb);
      }
    }
  }

  private static boolean restricts(Expr condition, Set<Column> target) {
    for (Expr term : Conditions.of(condition)) {
      if (restrictsAlone(term, target)) {
        return true;
      }
    }
    return false;
  }

  private static boolean restrictsAlone(Expr term, Set<Column> target) {
    if (term instanceof Expr.Or or) {
      for (Expr arm : or.terms()) {
        if (!restricts(arm, target)) {
          return false;
        }
      }
      return true;
    } else if (term instanceof Expr.Compare compare
        && compare.operator().holds(0)
        && Exprs.same(compare.left(), compare.right())) {
      return false;
    }
    // A condition on no column is a switch, such as a parameter or FALSE, and deliberate.
    Set<Column> read = Exprs.columns(term);
    return read.isEmpty()
        || !Collections.disjoint(read, target)
        || Exprs.any(
            term,
            e ->
                e instanceof Expr.Assumed
                    || (e instanceof Expr.Unresolved name && name.candidates().isEmpty()));
  }
}
