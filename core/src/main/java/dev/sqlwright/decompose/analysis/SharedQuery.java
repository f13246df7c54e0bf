package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A CTE that is used several times, or whose rows narrow another scan, computed once.
 *
 * @param filters what each use asks of its rows
 * @param ofView whether the CTE is the text of a view
 */
public record SharedQuery(
    Definition definition,
    List<Relation.Use> uses,
    List<List<Expr>> filters,
    boolean ofView,
    boolean large)
    implements Candidate {
  static Optional<SharedQuery> of(Analysis analysis, Definition definition, Candidates finder) {
    List<Relation.Use> uses = analysis.inputs().uses(definition);
    Relation root = definition.body().root();
    Candidates.Traits traits = finder.traitsOf(definition);
    boolean narrows = traits.infallible() && analysis.facts().reducingQueries().isReducing(root);
    if (uses.size() < (narrows ? 1 : 2)
        || definition.view() != null
        || definition.correlated()
        || !traits.movable()
        || !traits.heavy()
        || !uses.stream().allMatch(use -> fitsATable(analysis, use, finder))) {
      return Optional.empty();
    }
    List<List<Expr>> filters = new ArrayList<>();
    boolean filtered = false;
    for (Relation.Use use : uses) {
      filtered |= !analysis.facts().restrictions().of(use).isEmpty();
      filters.add(analysis.filters().onColumns(use, columns(analysis, use)));
    }
    // A user's filter or join may be all that keeps a zero from a division in the body. PostgreSQL,
    // though, computes a CTE that is used twice in full.
    boolean ofView = analysis.views().viewOf(definition) != null;
    boolean materialized = !analysis.hasKeys() && !ofView && definition.isKeptFor(uses.size());
    boolean computedWhole =
        materialized
            ? uses.stream().anyMatch(analysis.inputs()::isReadInFull)
            : !filtered
                && Trees.readsAllRowsFirst(root)
                && uses.stream().allMatch(analysis.inputs()::isReadInFull);
    return traits.infallible() || computedWhole
        ? Optional.of(new SharedQuery(definition, uses, filters, ofView, traits.large()))
        : Optional.empty();
  }

  private static boolean fitsATable(Analysis analysis, Relation.Use use, Candidates finder) {
    return analysis.inputs().isReplaceable(use)
        && use.reference().columnAliases().isEmpty()
        && finder.storable().fitATable(use.columns());
  }

  @Override
  public List<Column> columns(Analysis analysis) {
    return columns(analysis, uses.get(0));
  }

  private static List<Column> columns(Analysis analysis, Relation.Use use) {
    List<Column> columns = new ArrayList<>();
    for (Relation.Renamed output : use.outputs()) {
      if (analysis.pruning().isNeeded(output.source())) {
        columns.add(output.column());
      }
    }
    return columns;
  }

  @Override
  public double share(Analysis analysis) {
    return onDemand() ? analysis.sizes().selectivity(uses.get(0), filters.get(0)) : 1;
  }

  @Override
  public boolean onDemand() {
    return uses.size() == 1;
  }

  @Override
  public Query query() {
    return definition.body();
  }

  @Override
  public String label() {
    return definition.name();
  }
}
