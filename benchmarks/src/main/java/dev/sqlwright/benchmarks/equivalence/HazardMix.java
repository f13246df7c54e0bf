package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.benchmarks.equivalence.generator.Choices;
import dev.sqlwright.benchmarks.equivalence.generator.Hazard;
import dev.sqlwright.benchmarks.equivalence.generator.World;
import java.util.List;

/** The share of a run's statements that have a hazard, and which hazards. */
record HazardMix(int percent, List<Hazard> kinds) {
  /** Without CHANCE: a right rewrite may change the plan, and with it what RANDOM() gives a row. */
  static final HazardMix USUAL =
      new HazardMix(
          25,
          List.of(Hazard.FAILURES, Hazard.UNLIKE_TYPES, Hazard.USER_FUNCTIONS, Hazard.PARAMETERS));

  static HazardMix only(Hazard hazard) {
    return new HazardMix(100, List.of(hazard));
  }

  String statement(Choices choose, World world) {
    return world.statement(choose, choose.percent(percent) ? choose.oneOf(kinds) : Hazard.NONE);
  }
}
