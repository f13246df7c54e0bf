package dev.sqlwright.api.assess;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.ArrayList;
import java.util.List;

/**
 * How likely a query is to decompose well.
 *
 * @param likelihood 1 less the deductions of all signals, and at least 0
 */
public record Assessment(double likelihood, Band band, List<Signal> signals, List<Problem> errors)
    implements Result {

  public enum Band {
    HIGH,
    MODERATE,
    LOW,
    UNLIKELY;

    public static Band of(double likelihood) {
      if (likelihood >= 0.70) {
        return HIGH;
      } else if (likelihood >= 0.40) {
        return MODERATE;
      }
      return likelihood > 0.05 ? LOW : UNLIKELY;
    }
  }

  /** One thing that hinders the planner, and the first place where it stands. */
  public record Signal(String name, double deduction, String message, int line, int column) {}

  /** The assessment that these signals add up to, the heaviest first. */
  public static Assessment of(List<Signal> signals, List<Problem> errors) {
    long hundredths = 100;
    for (Signal signal : signals) {
      hundredths -= Math.round(signal.deduction() * 100);
    }
    double likelihood = Math.max(0, hundredths) / 100.0;
    List<Signal> sorted = new ArrayList<>(signals);
    sorted.sort((a, b) -> Double.compare(b.deduction(), a.deduction()));
    return new Assessment(
        likelihood, Band.of(likelihood), List.copyOf(sorted), List.copyOf(errors));
  }
}
