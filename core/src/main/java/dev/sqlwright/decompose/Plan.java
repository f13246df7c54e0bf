package dev.sqlwright.decompose;

import dev.sqlwright.bound.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The stages chosen for a statement.
 *
 * @param reads how each narrowed scan is read, staged or not
 */
record Plan(
    List<TableStage> tables,
    List<ComputedStage> computed,
    IdentityHashMap<Relation.Scan, Narrowing> reads,
    Names names) {

  /** Chooses the stages, leaving out those for the {@code excluded} scans and queries. */
  static Plan of(Subject subject, Set<Relation> excluded) {
    Names names = new Names(subject);
    Settled settled = new Settled();
    List<TableStage> tables = new TablePlanner(subject, names, excluded, settled).plan();
    Set<String> read = new HashSet<>();
    tables.forEach(stage -> read.addAll(stage.sources));
    List<ComputedStage> computed = new ArrayList<>();
    for (ComputedStage.Candidate candidate : subject.candidates.all) {
      Relation root = candidate.root();
      ComputedStage early = settled.queries.get(root);
      if (candidate.onDemand()
          ? (early != null && read.contains(early.name))
          : !excluded.contains(root)) {
        computed.add(
            settled.queries.computeIfAbsent(root, r -> new ComputedStage(candidate, names)));
      }
    }
    if (subject.hasKeys()) {
      new KeyChooser(subject, names, tables, computed, excluded).choose();
    }
    return new Plan(tables, computed, settled.reads, names);
  }

  boolean isEmpty() {
    return tables.isEmpty() && computed.isEmpty();
  }
}
