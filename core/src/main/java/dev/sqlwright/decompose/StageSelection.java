package dev.sqlwright.decompose;

import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which of the possible stages to keep. */
final class StageSelection {
  /** Each trial plans and prices the whole statement, so a huge one gets only this many. */
  private static final int MOST_TRIALS = 60;

  private static final int MOST_TRIAL_OPERATORS = 40_000;

  private final Subject subject;
  private final Set<Relation> excluded = Trees.identitySet();
  private Plan plan;
  private int trialsLeft;

  private StageSelection(Subject subject, Set<Relation> keptInPlace) {
    this.subject = subject;
    excluded.addAll(keptInPlace);
    excluded.addAll(cutShort(subject));
    trialsLeft = Math.min(MOST_TRIALS, MOST_TRIAL_OPERATORS / subject.facts.relations().size());
    plan = Plan.of(subject, excluded);
  }

  /**
   * @param keptInPlace scans that must have no stage
   */
  static Plan choose(Subject subject, Set<Relation> keptInPlace) {
    StageSelection selection = new StageSelection(subject, keptInPlace);
    return switch (subject.options.strategy()) {
      case ALL -> selection.allThatAreLarge();
      case CHEAPEST -> selection.cheapest();
    };
  }

  /** The scan of a query that only shows its first few rows stops early. A stage would not. */
  private static List<Relation> cutShort(Subject subject) {
    Relation top = Objects.requireNonNull(subject.facts.statement().query()).root();
    Relation at = top instanceof Relation.Limit limit ? limit.input() : null;
    while (at instanceof Relation.Use
        || at instanceof Relation.Project
        || at instanceof Relation.Filter
        || at instanceof Relation.Derived) {
      at = at instanceof Relation.Use use ? use.definition().body().root() : at.inputs().get(0);
    }
    return at instanceof Relation.Scan ? List.of(at) : List.of();
  }

  /** A part that reads only small tables is staged when it pays, and not otherwise. */
  private Plan allThatAreLarge() {
    List<Relation> untested = new ArrayList<>();
    for (ComputedStage.Candidate candidate : subject.candidates.all) {
      if (candidate.large() || candidate.onDemand()) {
        continue;
      }
      if (trialsLeft > 0) {
        dropUnlessItPays(List.of(candidate.root()), subject.costs.clearGain());
      } else {
        untested.add(candidate.root());
      }
    }
    return excluded.addAll(untested) ? Plan.of(subject, excluded) : plan;
  }

  private Plan cheapest() {
    Set<Relation> tried = Trees.identitySet();
    for (List<Relation> next = untried(tried);
        next != null && trialsLeft > 0;
        next = untried(tried)) {
      tried.addAll(next);
      dropUnlessItPays(next, 1);
    }
    double original = subject.costs.query(new IdentityHashMap<>()).work();
    boolean sized = subject.scans.stream().allMatch(subject.estimates::isSized);
    if (sized && work(plan) < original * subject.costs.clearGain()) {
      return plan;
    }
    excluded.addAll(subject.scans);
    subject.candidates.all.forEach(candidate -> excluded.add(candidate.root()));
    return Plan.of(subject, excluded);
  }

  /** What to leave out next, from the last stage backward; null when all have been tried. */
  private @Nullable List<Relation> untried(Set<Relation> tried) {
    for (int i = plan.tables().size() - 1; i >= 0; i--) {
      TableStage stage = plan.tables().get(i);
      if (stage.aggregation != null && !tried.contains(stage.aggregation.project())) {
        return List.of(stage.aggregation.project());
      } else if (!stage.forStatistics && !tried.contains(stage.scan())) {
        return stage.readers.stream().<Relation>map(Narrowing::scan).toList();
      }
    }
    for (ComputedStage stage : plan.computed()) {
      if (!tried.contains(stage.candidate.root()) && !givesStatistics(stage)) {
        return List.of(stage.candidate.root());
      }
    }
    return null;
  }

  /**
   * PostgreSQL stores a CTE that is used twice anyway, but without statistics. Once other stages
   * have made it look smaller, that can tip its joins into nested loops.
   */
  private boolean givesStatistics(ComputedStage stage) {
    return !subject.hasKeys()
        && !plan.tables().isEmpty()
        && stage.candidate instanceof SharedQuery shared
        && shared.definition().view() == null;
  }

  private void dropUnlessItPays(List<Relation> parts, double gain) {
    trialsLeft--;
    excluded.addAll(parts);
    Plan without = Plan.of(subject, excluded);
    if (work(plan) < work(without) * gain) {
      parts.forEach(excluded::remove);
    } else {
      plan = without;
    }
  }

  private double work(Plan priced) {
    return new PlanCost(subject, priced).total().work();
  }
}
