package dev.sqlwright.decompose;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.decompose.analysis.Analysis;
import dev.sqlwright.decompose.analysis.StageSafety;
import dev.sqlwright.decompose.plan.Narrowing;
import dev.sqlwright.decompose.plan.Plan;
import dev.sqlwright.decompose.script.StagedScript;
import dev.sqlwright.facts.block.ColumnEquality;
import dev.sqlwright.facts.condition.ConditionSize;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.pushdown.Obstacle;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Finds the filters that reach no stage of a large table, and says why. */
final class UnpushedFilters {
  record Filter(Span span, String reason) {}

  private final Analysis analysis;
  private final Plan plan;
  private final List<Filter> found = new ArrayList<>();

  private UnpushedFilters(Analysis analysis, Plan plan) {
    this.analysis = analysis;
    this.plan = plan;
  }

  static List<Filter> of(StagedScript script) {
    UnpushedFilters filters = new UnpushedFilters(script.analysis(), script.plan());
    filters.find();
    return filters.found;
  }

  private void find() {
    if (analysis.inputs().scans().stream().noneMatch(analysis.sizes()::mayBeLarge)) {
      return;
    }
    Set<Span> delivered = Trees.identitySet();
    IdentityHashMap<Span, String> refused = new IdentityHashMap<>();
    for (Relation.Scan scan : analysis.inputs().scans()) {
      boolean large = analysis.sizes().mayBeLarge(scan);
      List<Expr> reaching = analysis.facts().copyableRestrictions().of(scan);
      Narrowing read = plan.reads().getOrDefault(scan, Narrowing.none(scan));
      List<Expr> held =
          analysis.inputs().isOwn(scan.span()) ? read.condition() : analysis.filters().of(scan);
      atoms(large ? held : reaching).forEach(atom -> delivered.add(atom.span()));
      for (Expr atom : large ? atoms(reaching) : List.<Expr>of()) {
        if (delivered.contains(atom.span())) {
          continue;
        }
        StageSafety.Objection objection = analysis.filters().objection(atom);
        if (objection != null) {
          refused.put(atom.span(), objection.reason());
        } else if (analysis.facts().copyableRestrictions().isWithheld(atom)) {
          refused.put(
              atom.span(),
              "with fewer rows, a division or the like that comes before it could fail");
        } else if (Exprs.readsAQuery(atom)) {
          refused.put(atom.span(), StageSafety.Objection.SUBQUERY.reason());
        } else if (!Failures.isConstant(atom) && !(atom instanceof Expr.IsNull)) {
          refused.putIfAbsent(
              atom.span(),
              "the names and types in the catalog do not prove that it means the same on "
                  + scan.table().name());
        }
      }
    }
    for (Relation relation : analysis.facts().relations()) {
      if ((relation instanceof Relation.Filter || relation instanceof Relation.Join)
          && analysis.pruning().isEvaluated(relation)) {
        for (Expr condition : Trees.expressions(relation)) {
          for (Expr term : Exprs.conjuncts(condition)) {
            if (ConditionSize.isTooLargeToCopy(term)) {
              found.add(new Filter(term.span(), "it is too large to evaluate twice"));
            }
          }
          for (Expr term : Conditions.copyable(condition)) {
            if (!testsItsOwnResult(relation, term)) {
              leftBehind(term, delivered, refused);
            }
          }
        }
      }
    }
  }

  /** Nobody expects HAVING SUM(x) > 0, or rank = 1, to reach a table. */
  private boolean testsItsOwnResult(Relation relation, Expr term) {
    Obstacle obstacle = analysis.facts().copyableRestrictions().obstacle(term);
    return obstacle == Obstacle.WINDOW_RESULT
        || (obstacle == Obstacle.AGGREGATE
            && relation instanceof Relation.Filter filter
            && filter.clause() == Relation.Filter.Clause.HAVING);
  }

  private void leftBehind(Expr term, Set<Span> delivered, IdentityHashMap<Span, String> refused) {
    String reason = null;
    for (Expr atom : atoms(List.of(term))) {
      if (delivered.contains(atom.span()) || isJoinCondition(atom)) {
        return;
      }
      Obstacle obstacle = analysis.facts().copyableRestrictions().obstacle(atom);
      reason =
          reason != null
              ? reason
              : refused.getOrDefault(atom.span(), obstacle == null ? null : obstacle.reason());
    }
    if (reason == null && term instanceof Expr.Or && Exprs.columns(term).size() > 1) {
      reason = "no table is restricted by every arm of the OR";
    }
    if (reason != null) {
      found.add(new Filter(term.span(), reason));
    }
  }

  private static boolean isJoinCondition(Expr atom) {
    return (atom instanceof Expr.Subquery subquery && subquery.kind() != Expr.Subquery.Kind.SCALAR)
        || ColumnEquality.of(atom) != null;
  }

  private static List<Expr> atoms(List<Expr> terms) {
    List<Expr> atoms = new ArrayList<>();
    for (Expr term : terms) {
      if (term instanceof Expr.And || term instanceof Expr.Or) {
        atoms.addAll(atoms(Exprs.children(term)));
      } else if (!(term instanceof Expr.KeyIn)) {
        atoms.add(term);
      }
    }
    return atoms;
  }
}
