package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.estimate.Cost;
import dev.sqlwright.estimate.CostModel;
import dev.sqlwright.estimate.Estimates;
import dev.sqlwright.estimate.Movement;
import dev.sqlwright.estimate.Staged;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Prices a plan: making each stage, and then the final query. */
final class PlanCost {
  private final Subject subject;
  private final Plan plan;
  private final CostModel costs;
  private final IdentityHashMap<Relation, Staged> staged = new IdentityHashMap<>();
  private Cost total = Cost.ZERO;

  PlanCost(Subject subject, Plan plan) {
    this.subject = subject;
    this.plan = plan;
    costs = subject.costs;
    plan.tables().forEach(this::add);
    plan.computed().forEach(this::add);
    total = total.plus(costs.query(staged));
  }

  Cost total() {
    return total;
  }

  /** The total without the movement of joins that a declared dependency makes local. */
  Cost without(List<DependentJoin> local) {
    Cost cost = total;
    for (DependentJoin join : local) {
      for (Relation.Scan scan :
          join.split() == null ? List.<Relation.Scan>of() : List.of(join.left(), join.right())) {
        cost =
            cost.plus(
                costs.read(
                    scan, subject.facts.restrictions().of(scan), subject.pruning.columns(scan)));
      }
    }
    for (Movement movement : local.isEmpty() ? List.<Movement>of() : movements()) {
      if (isAmong(movement, local)) {
        cost = cost.plus(costs.move(movement.bytes()).times(-1));
      }
    }
    return cost;
  }

  /** The joins of the query once it reads the stages. */
  List<Movement> movements() {
    return subject.hasKeys() ? Movement.of(subject.estimates, staged) : List.of();
  }

  static boolean isAmong(Movement movement, List<DependentJoin> joins) {
    Relation.Scan outer = movement.outer().scan();
    Relation.Scan inner = movement.inner().scan();
    return joins.stream()
        .anyMatch(
            join ->
                (join.left() == outer && join.right() == inner)
                    || (join.left() == inner && join.right() == outer));
  }

  private void add(TableStage stage) {
    Relation.Scan scan = stage.scan();
    // One pass serves all readers, and their matches against a table become one.
    Cost widest = Cost.ZERO;
    Set<List<String>> priced = new HashSet<>();
    for (Narrowing reader : stage.readers) {
      if (priced.add(reader.terms())) {
        Cost read = narrow(reader, stage.columns);
        widest = read.work() > widest.work() ? read : widest;
      }
    }
    Staged written = stage.keys.staged(stage.rows, stage.bytes, stage.columns);
    String tableKey = scan.table().layout().distKey();
    boolean moves = tableKey == null || !tableKey.equalsIgnoreCase(stage.keys.distKey());
    total = total.plus(widest).plus(costs.write(written, moves));
    if (stage.aggregation != null) {
      total = total.plus(costs.group(subject.estimates.rows(scan) * stage.readers.get(0).share()));
    }
    stage.readers.forEach(reader -> staged.put(reader.scan(), written));
  }

  /** Finds a reader's rows in one pass, or through an index if few keys are matched. */
  private Cost narrow(Narrowing reader, Collection<Column> columns) {
    Cost sources = Cost.ZERO;
    for (Expr.KeyIn match : reader.keyMatches()) {
      if (!staged.containsKey(match.source())) {
        sources = sources.plus(narrow(source(match), match.sourceColumns()));
      }
    }
    Cost least = read(reader, columns).plus(keyMatches(reader));
    for (Expr term : reader.condition()) {
      if (term instanceof Expr.KeyIn match) {
        Cost lookUp = costs.lookUp(reader.scan(), match.keys(), keys(match).rows());
        least = lookUp.work() < least.work() ? lookUp : least;
      }
    }
    return sources.plus(least);
  }

  private Staged keys(Expr.KeyIn match) {
    Relation.Scan scan = match.source();
    double rows = subject.estimates.rows(scan) * source(match).share();
    return staged.getOrDefault(
        scan, new Staged(rows, 0, scan.table().layout().distStyle(), null, List.of()));
  }

  private Cost read(Narrowing reader, Collection<Column> columns) {
    Cost read = costs.read(reader.scan(), reader.filters(), columns);
    for (Expr term : reader.condition()) {
      if (term instanceof Expr.KeyIn match
          && FilterSql.givesRange(subject, reader.scan(), match, source(match))) {
        // The keys need not be next to each other, so the range is taken to be wider than they are.
        Double unsorted = reader.scan().table().statistics().unsorted();
        double share = Math.sqrt(source(match).share()) + (unsorted == null ? 0 : unsorted / 100);
        read = read.times(Math.min(1, share));
      }
    }
    return read;
  }

  private Narrowing source(Expr.KeyIn match) {
    return Objects.requireNonNull(plan.reads().get(match.source()));
  }

  private Cost keyMatches(Narrowing reader) {
    Estimates estimates = subject.estimates;
    List<Expr.KeyIn> matches = reader.keyMatches();
    double rows =
        estimates.rows(reader.scan()) * estimates.selectivity(reader.scan(), reader.filters());
    Cost cost = Cost.ZERO;
    for (int i = 0; i < matches.size(); i++) {
      // The most selective match comes first, and leaves the others little to test.
      double tested =
          i == 0 ? rows : Math.sqrt(rows * estimates.rows(reader.scan()) * reader.share());
      cost = cost.plus(costs.semiJoin(tested, keys(matches.get(i))));
    }
    return cost;
  }

  private void add(ComputedStage stage) {
    ComputedStage.Candidate part = stage.candidate;
    List<Column> columns = part instanceof SharedQuery shared ? shared.columns(subject) : List.of();
    double left = Math.min(1, costs.shareLeft(part.root(), staged));
    Staged written =
        stage.keys.staged(
            Math.max(1, part.rows(subject) * left), part.bytes(subject) * left, columns);
    total = total.plus(costs.body(part.root(), staged)).plus(costs.write(written, true));
    if (part instanceof SharedQuery shared) {
      shared.uses().forEach(use -> staged.put(use, written));
    } else {
      staged.put(part.root(), written);
    }
  }
}
