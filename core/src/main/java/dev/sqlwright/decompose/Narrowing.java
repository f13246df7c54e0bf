package dev.sqlwright.decompose;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of one scan that a stage, or a key match against it, needs to read.
 *
 * @param terms {@code condition} as SQL
 * @param share the estimated part of the table that meets it
 * @param depth the longest chain of key matches through tables that have no stage
 */
record Narrowing(
    Relation.Scan scan, List<Expr> condition, List<String> terms, double share, int depth) {

  static Narrowing none(Relation.Scan scan) {
    return new Narrowing(scan, List.of(), List.of(), 1, 0);
  }

  /** The terms that test only the scan's own values. */
  List<Expr> filters() {
    List<Expr> filters = new ArrayList<>(condition);
    filters.removeIf(Narrowing::hasKeyMatch);
    return filters;
  }

  List<Expr.KeyIn> keyMatches() {
    return keyMatches(condition);
  }

  static List<Expr.KeyIn> keyMatches(List<Expr> condition) {
    List<Expr.KeyIn> matches = new ArrayList<>();
    for (Expr term : condition) {
      if (term instanceof Expr.KeyIn match) {
        matches.add(match);
      } else if (term instanceof Expr.And || term instanceof Expr.Or) {
        matches.addAll(keyMatches(Exprs.children(term)));
      }
    }
    return matches;
  }

  static List<Expr.Subquery> subqueries(List<Expr> condition) {
    List<Expr.Subquery> found = new ArrayList<>(0);
    for (Expr term : condition) {
      Exprs.walk(
          term,
          node -> {
            if (node instanceof Expr.Subquery subquery) {
              found.add(subquery);
            }
          });
    }
    return found;
  }

  static boolean hasKeyMatch(Expr term) {
    return !keyMatches(List.of(term)).isEmpty();
  }
}
