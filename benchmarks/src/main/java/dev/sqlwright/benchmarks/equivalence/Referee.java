package dev.sqlwright.benchmarks.equivalence;

import org.jspecify.annotations.Nullable;

/** Runs a query and its script on a world's data. */
interface Referee extends AutoCloseable {
  /** How a comparison ended. */
  enum Verdict {
    SAME_ROWS,
    BOTH_EMPTY,
    /** The generator is not always right, and a database not always able. */
    ORIGINAL_DOES_NOT_RUN,
    /** Only the embedded database gives this. */
    INCONCLUSIVE,
    /** Of a query that runs. */
    REFUSED,
    NO_STAGES,
    WRONG
  }

  record Ruling(Verdict verdict, String reason) {}

  /** With a null script, only says whether the query runs. */
  Ruling compare(String query, @Nullable String script);

  @Override
  void close();
}
