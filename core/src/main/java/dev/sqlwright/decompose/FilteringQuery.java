package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.Conditions;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A subquery or derived table whose rows narrow another scan. It is computed once, so the filter
 * and the final query see the same rows even where ties decide them.
 *
 * @param inExpression false for a derived table
 * @param filters what the query around a derived table asks of its rows
 */
record FilteringQuery(
    Query query, boolean inExpression, List<Expr> filters, String label, boolean large)
    implements ComputedStage.Candidate {

  static Optional<FilteringQuery> of(Subject subject, Expr.Subquery subquery, Candidates finder) {
    Query query = subquery.query();
    // A plain IN is better served by key matches, which need no stage for a small table.
    boolean needed =
        subquery.kind() == Expr.Subquery.Kind.SCALAR
            || (!Conditions.pairs(subquery).isEmpty()
                && subject.facts.sieves().isSieve(query.root()));
    return (needed && subquery.outerColumns().isEmpty())
        ? of(subject, query, null, "subquery", finder)
        : Optional.empty();
  }

  static Optional<FilteringQuery> of(Subject subject, Relation.Derived derived, Candidates finder) {
    String alias = derived.alias();
    return (derived.outerColumns().isEmpty()
            && derived.columnAliases().isEmpty()
            && subject.facts.sieves().isSieve(derived.input()))
        ? of(subject, derived.query(), derived, alias == null ? "subquery" : alias, finder)
        : Optional.empty();
  }

  private static Optional<FilteringQuery> of(
      Subject subject, Query query, @Nullable Relation derived, String label, Candidates finder) {
    if (!subject.pruning.isEvaluated(query.root())
        || !Candidates.fitATable(subject, query.columns())) {
      return Optional.empty();
    }
    Candidates.Traits traits = finder.traitsOf(query.root());
    List<Expr> filters =
        derived == null ? List.of() : subject.filters(derived, columns(subject, query));
    // The original may never evaluate it, or only for some of its rows.
    return (traits.movable() && traits.infallible())
        ? Optional.of(new FilteringQuery(query, derived == null, filters, label, traits.large()))
        : Optional.empty();
  }

  @Override
  public boolean onDemand() {
    return true;
  }

  @Override
  public Relation root() {
    return query.root();
  }

  @Override
  public Span span() {
    return query.span();
  }

  @Override
  public double share(Subject subject) {
    return subject.estimates.selectivity(filters);
  }

  @Override
  public List<Column> columns(Subject subject) {
    return columns(subject, query);
  }

  private static List<Column> columns(Subject subject, Query query) {
    return query.columns().stream().filter(subject.pruning::isNeeded).toList();
  }
}
