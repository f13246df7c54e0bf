package dev.sqlwright.api.decompose;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A query as stages and a final query. A query that is refused has errors and an empty script.
 *
 * @param script runnable as it is, with the reasons as comments
 * @param finalQuery the statement that follows the stages, without a semicolon
 * @param likelihood the figure that {@code assess} gives
 * @param original the modelled cost of the query as written; null when table sizes are unknown
 * @param staged the same for the script
 * @param tablesToRead what the user must be allowed to read because views were expanded
 */
public record Decomposition(
    String script,
    List<Stage> stages,
    String finalQuery,
    String verdict,
    Recommendation recommendation,
    List<Finding> findings,
    double likelihood,
    @Nullable Bytes original,
    @Nullable Bytes staged,
    List<JoinMovement> originalJoins,
    List<JoinMovement> stagedJoins,
    List<String> expandedViews,
    List<String> tablesToRead,
    List<Alternative> alternatives,
    List<Problem> errors)
    implements Result {

  public Decomposition withScript(String changed) {
    return new Decomposition(
        changed,
        stages,
        finalQuery,
        verdict,
        recommendation,
        findings,
        likelihood,
        original,
        staged,
        originalJoins,
        stagedJoins,
        expandedViews,
        tablesToRead,
        alternatives,
        errors);
  }

  /** What the verdict comes to. */
  public enum Recommendation {
    SCRIPT,
    ORIGINAL,
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Modelled bytes read from storage, sent between nodes, and written to temp tables. */
  public record Bytes(long scanned, long moved, long written) {}

  /** Another final query with the same rows, to try when the first does not get the plan wanted. */
  public record Alternative(String finalQuery, String rationale, String safety) {}
}
