package dev.sqlwright.decompose;

import dev.sqlwright.api.decompose.Decomposition.Recommendation;
import dev.sqlwright.estimate.Cost;
import dev.sqlwright.text.Amounts;

/** Whether to run the script or the original, and why. */
record Verdict(Recommendation recommendation, String text) {
  static final Verdict NOTHING_TO_STAGE =
      new Verdict(
          Recommendation.ORIGINAL,
          "Run the original: no large table in it can be narrowed, reused or re-keyed.");

  static final Verdict NOTHING_PAYS =
      new Verdict(
          Recommendation.ORIGINAL,
          "Run the original: the cost model finds no stage that pays for itself in one run.");

  static final Verdict UNKNOWN =
      new Verdict(
          Recommendation.UNKNOWN,
          "Unknown: the catalog lacks table sizes, so we cannot say whether the stages pay. Time both.");

  static Verdict comparing(Cost original, Cost staged, double clearGain) {
    double ratio = staged.work() / Math.max(1, original.work());
    if (ratio < clearGain) {
      return new Verdict(
          Recommendation.SCRIPT,
          "Run the script: by the cost model, the original does about "
              + Amounts.plain(1 / ratio)
              + " times the work. Time both to be sure.");
    }
    String comparison =
        ratio <= 1 / clearGain
            ? "about as much work as the original"
            : "about " + Amounts.plain(ratio) + " times the work of the original";
    return new Verdict(
        Recommendation.ORIGINAL,
        "Run the original, unless you reuse the stages or its plan is worse than modelled: in one run the script does "
            + comparison
            + (ratio > 2 ? ". --strategy cheapest keeps only the stages that pay." : "."));
  }
}
