package dev.sqlwright.api.lint;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import dev.sqlwright.config.Severity;
import java.util.List;

/**
 * What lint found, in the order of the files and their lines.
 *
 * @param suppressed how many findings a comment silenced
 * @param baselined how many findings a baseline already knew
 */
public record LintResult(
    List<LintFinding> findings, int suppressed, int baselined, List<Problem> errors)
    implements Result {

  /** Whether a gate at this severity fails. SQL that was not understood always fails it. */
  public boolean fails(Severity threshold) {
    for (LintFinding finding : findings) {
      if (finding.severity().atLeast(threshold)) {
        return true;
      }
    }
    return !errors.isEmpty();
  }
}
