package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.ExprSet;
import java.util.List;
import java.util.Set;

/**
 * Takes the proof from the restrictions that would give {@link SpuriousRows}: those that stem from
 * a condition that is tested only after the expression that can fail.
 */
final class LateConditions {
  private final Restrictions all;
  private final Restrictions early;

  private final SpuriousRows.Input input;

  /** The scans and subqueries that still lose rows to a late condition, directly or by a key. */
  private final Set<Relation> narrowedLate = Trees.identitySet();

  private LateConditions(Restrictions all, Restrictions early, SpuriousRows.Input input) {
    this.all = all;
    this.early = early;
    this.input = input;
  }

  /**
   * @param early what follows from the input's own conditions alone
   */
  static void withdraw(Restrictions all, Restrictions early, SpuriousRows.Input input) {
    LateConditions late = new LateConditions(all, early, input);
    late.findNarrowed();
    early.relations().forEach(late::withdraw);
  }

  private void findNarrowed() {
    for (int known = -1; known < narrowedLate.size(); ) {
      known = narrowedLate.size();
      for (Relation relation : early.relations()) {
        ExprSet terms = ExprSet.of(early.proved(relation));
        List<Expr> late =
            all.proved(relation).stream().filter(term -> !follows(term, terms)).toList();
        if (!Conditions.weaken(late, atom -> isHarmless(atom, relation) ? atom : null).isEmpty()) {
          narrowedLate.add(relation);
        }
      }
    }
  }

  private void withdraw(Relation relation) {
    ExprSet terms = ExprSet.of(early.proved(relation));
    Conditions.AtomRule withoutProof =
        atom -> {
          if (isHarmless(atom, relation) || !Conditions.isProved(atom)) {
            return atom;
          }
          return all.withhold(atom);
        };
    all.restate(
        relation,
        term ->
            follows(term, terms) ? List.of(term) : Conditions.weaken(List.of(term), withoutProof));
  }

  private boolean isHarmless(Expr atom, Relation relation) {
    Set<Column> harmless = input.atRisk().get(relation);
    Set<Column> tested = Exprs.columns(atom);
    return harmless == null || (!tested.isEmpty() && harmless.containsAll(tested));
  }

  private boolean follows(Expr term, ExprSet terms) {
    if (terms.contains(term)) {
      return !Exprs.any(term, this::readsNarrowedRows);
    } else if (term instanceof Expr.Or or) {
      return or.terms().stream().anyMatch(arm -> follows(arm, terms));
    }
    return term instanceof Expr.And and
        && and.terms().stream().allMatch(part -> follows(part, terms));
  }

  private boolean readsNarrowedRows(Expr node) {
    if (node instanceof Expr.KeyIn match) {
      return narrowedLate.contains(match.source()) || !early.isRead(match.source());
    }
    return node instanceof Expr.Subquery subquery
        && Trees.throughDefinitions(subquery.query().root()).stream()
            .anyMatch(narrowedLate::contains);
  }
}
