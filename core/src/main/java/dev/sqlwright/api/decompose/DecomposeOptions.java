package dev.sqlwright.api.decompose;

import java.util.List;
import java.util.Locale;

/**
 * How to decompose.
 *
 * @param minRows a table with this many rows or more is large enough to stage
 * @param minSizeMb so is one of this many megabytes or more
 * @param keepViews views to read as they are, never expanded
 * @param transaction false for tools that open and close the transaction themselves
 */
public record DecomposeOptions(
    long minRows,
    double minSizeMb,
    List<String> keepViews,
    boolean transaction,
    Strategy strategy) {

  public static final DecomposeOptions DEFAULT =
      new DecomposeOptions(1_000_000, 100, List.of(), true, Strategy.ALL);

  /** Which of the possible stages to keep. */
  public enum Strategy {
    /** Every large scan that can be narrowed, since people also tune and reuse the stages. */
    ALL,
    /** Only those that the cost model says pay for themselves in one run. */
    CHEAPEST;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public DecomposeOptions {
    keepViews = List.copyOf(keepViews);
  }

  public DecomposeOptions withThresholds(long rows, double sizeMb) {
    return new DecomposeOptions(rows, sizeMb, keepViews, transaction, strategy);
  }

  public DecomposeOptions withKeepViews(List<String> views) {
    return new DecomposeOptions(minRows, minSizeMb, views, transaction, strategy);
  }

  public DecomposeOptions withTransaction(boolean changed) {
    return new DecomposeOptions(minRows, minSizeMb, keepViews, changed, strategy);
  }

  public DecomposeOptions withStrategy(Strategy changed) {
    return new DecomposeOptions(minRows, minSizeMb, keepViews, transaction, changed);
  }
}
