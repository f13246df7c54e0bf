package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.rewrite.Proposal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A subquery or derived table, computed ahead. Where its rows narrow another scan, the filter and
 * the final query then see the same rows, even if ties decide them.
 *
 * @param inExpression false for a derived table
 * @param filters what the query around a derived table asks of its rows
 * @param step the rewrite that wrote it, if one did
 */
public record InnerQuery(
    Query query,
    boolean inExpression,
    List<Expr> filters,
    String label,
    boolean large,
    Proposal.@Nullable Apply step)
    implements Candidate {

  static Optional<InnerQuery> of(Analysis analysis, Expr.Subquery subquery, Candidates finder) {
    Query query = subquery.query();
    // A plain IN is better served by key matches, which need no stage for a small table.
    boolean needed =
        subquery.kind() == Expr.Subquery.Kind.SCALAR
            || (!Conditions.pairs(subquery).isEmpty()
                && analysis.facts().reducingQueries().isReducing(query.root()));
    Candidates.Traits traits =
        needed && subquery.outerColumns().isEmpty() ? traitsIfSafe(analysis, query, finder) : null;
    return traits == null
        ? Optional.empty()
        : Optional.of(new InnerQuery(query, true, List.of(), "subquery", traits.large(), null));
  }

  static Optional<InnerQuery> of(Analysis analysis, Relation.Derived derived, Candidates finder) {
    if (!derived.outerColumns().isEmpty() || !derived.columnAliases().isEmpty()) {
      return Optional.empty();
    }
    Query query = derived.query();
    Proposal.Apply step = groupingStep(analysis, query);
    Candidates.Traits traits =
        step != null || analysis.facts().reducingQueries().isReducing(derived.input())
            ? traitsIfSafe(analysis, query, finder)
            : null;
    if (traits == null) {
      return Optional.empty();
    }
    List<Expr> filters = analysis.filters().onColumns(derived, columns(analysis, query));
    String label =
        Objects.requireNonNullElse(derived.alias(), "subquery") + (step == null ? "" : "_grouped");
    return Optional.of(new InnerQuery(query, false, filters, label, traits.large(), step));
  }

  /** A grouping that a rule has put below a join has no statistics, unless it is staged. */
  private static Proposal.@Nullable Apply groupingStep(Analysis analysis, Query query) {
    boolean groups =
        query.root() instanceof Relation.Distinct || Trees.aggregateBeneath(query.root()) != null;
    Proposal.Apply step = groups ? analysis.draft().writerOf(query.span()) : null;
    return step == null || ExpandedViews.isExpansion(step) ? null : step;
  }

  /** The original may never evaluate it, or only for some of its rows, so it must not fail. */
  private static Candidates.@Nullable Traits traitsIfSafe(
      Analysis analysis, Query query, Candidates finder) {
    if (!analysis.pruning().isEvaluated(query.root())
        || !finder.storable().fitATable(query.columns())) {
      return null;
    }
    Candidates.Traits traits = finder.traitsOf(query.root());
    return traits.movable() && traits.infallible() ? traits : null;
  }

  @Override
  public boolean onDemand() {
    return step == null;
  }

  @Override
  public double share(Analysis analysis) {
    return analysis.sizes().selectivity(root(), filters);
  }

  @Override
  public List<Column> columns(Analysis analysis) {
    return columns(analysis, query);
  }

  private static List<Column> columns(Analysis analysis, Query query) {
    return query.columns().stream().filter(analysis.pruning()::isNeeded).toList();
  }
}
