package dev.sqlwright.decompose;

import dev.sqlwright.bound.Relation;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The stages chosen for a statement, in the order that they run.
 *
 * @param reads how each narrowed scan is read, staged or not
 */
record Plan(
    List<TableStage> tables,
    List<ComputedStage> computed,
    IdentityHashMap<Relation.Scan, Narrowing> reads,
    Names names) {

  /** Chooses the stages, leaving out those for the {@code excluded} scans and queries. */
  static Plan of(
      Subject subject, List<ComputedStage.Candidate> candidates, Set<Relation> excluded) {
    Names names = new Names(subject);
    TablePlanner planner = new TablePlanner(subject, names, excluded);
    List<TableStage> tables = planner.plan();
    List<ComputedStage> computed = new ArrayList<>();
    for (ComputedStage.Candidate candidate : candidates) {
      if (!excluded.contains(candidate.root())) {
        computed.add(new ComputedStage(candidate, names.stage(candidate.label())));
      }
    }
    if (subject.hasKeys()) {
      new KeyChooser(subject, names, tables, computed, excluded).choose();
    }
    return new Plan(tables, computed, planner.reads(), names);
  }

  boolean isEmpty() {
    return tables.isEmpty() && computed.isEmpty();
  }
}
