package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A CTE or view that is used several times, computed once.
 *
 * @param terms the OR of its users' filters, as SQL
 */
record SharedQuery(
    Definition definition, List<Relation.Use> uses, List<String> terms, boolean large)
    implements ComputedStage.Candidate {

  static Optional<SharedQuery> of(
      Subject subject, Definition definition, Candidates.Traits traits) {
    List<Relation.Use> uses = subject.uses(definition);
    boolean filters =
        traits.infallible() && subject.facts.sieves().isSieve(definition.body().root());
    if (uses.size() < (filters ? 1 : 2)
        || definition.correlated()
        || !traits.movable()
        || !traits.heavy()
        || !uses.stream().allMatch(use -> fitsATable(subject, use))) {
      return Optional.empty();
    }
    SqlPrinter printer = SqlPrinter.of(subject);
    List<List<String>> conditions = new ArrayList<>();
    boolean filtered = false;
    for (Relation.Use use : uses) {
      filtered |= !subject.facts.restrictions().proved(use).isEmpty();
      conditions.add(printer.terms(filters(subject, use)));
    }
    // A user's filter may be all that keeps a zero from a division in the body. PostgreSQL, though,
    // computes a CTE that is used twice in full.
    boolean computedWhole = !subject.hasKeys() && definition.view() == null;
    return filtered && !traits.infallible() && !computedWhole
        ? Optional.empty()
        : Optional.of(new SharedQuery(definition, uses, FilterSql.or(conditions), traits.large()));
  }

  private static List<Expr> filters(Subject subject, Relation.Use use) {
    return subject.filters(use, columns(subject, use));
  }

  private static boolean fitsATable(Subject subject, Relation.Use use) {
    return subject.isReplaceable(use)
        && use.reference().columnAliases().isEmpty()
        && Candidates.fitATable(subject, use.columns());
  }

  /** Its columns that something reads, under the names that its users know. */
  @Override
  public List<Column> columns(Subject subject) {
    return columns(subject, uses.get(0));
  }

  private static List<Column> columns(Subject subject, Relation.Use use) {
    List<Column> columns = new ArrayList<>();
    for (Relation.Renamed output : use.outputs()) {
      if (subject.pruning.isNeeded(output.source())) {
        columns.add(output.column());
      }
    }
    return columns;
  }

  @Override
  public double share(Subject subject) {
    return onDemand() ? subject.estimates.selectivity(filters(subject, uses.get(0))) : 1;
  }

  @Override
  public boolean onDemand() {
    return uses.size() == 1;
  }

  @Override
  public Relation root() {
    return definition.body().root();
  }

  @Override
  public Span span() {
    return definition.body().span();
  }

  @Override
  public String label() {
    return Names.shortName(definition);
  }
}
