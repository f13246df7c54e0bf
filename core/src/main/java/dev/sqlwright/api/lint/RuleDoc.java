package dev.sqlwright.api.lint;

import dev.sqlwright.config.Severity;

/**
 * A rule's page of the manual.
 *
 * @param severity unless the settings give another
 * @param summary what it catches, in one sentence
 * @param explanation why that matters, and when the rule stays silent
 * @param bad SQL that breaks the rule
 * @param good the same, repaired
 */
public record RuleDoc(
    String name, Severity severity, String summary, String explanation, String bad, String good) {

  /** The page without a title. */
  public String markdown() {
    return summary
        + " Severity: "
        + severity
        + ".\n\n"
        + explanation
        + "\n\n```sql\n-- Reported\n"
        + bad
        + ";\n-- Better\n"
        + good
        + ";\n```\n";
  }
}
