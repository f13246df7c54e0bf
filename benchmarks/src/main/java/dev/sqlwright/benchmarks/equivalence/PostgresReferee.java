package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.benchmarks.equivalence.PostgresSession.Answer;
import dev.sqlwright.rewrite.Verdict;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends both texts to PostgreSQL as they are. It shares no code with the rewriter or verify. */
final class PostgresReferee implements Referee {
  static final String REWRITE_FAILS = "The rewrite fails. ";

  private final PostgresSession session;
  private String original = "";
  private @Nullable Answer expected;

  /** Empties the database, then runs the statements. An optional one that fails is left out. */
  PostgresReferee(PostgresSession session, String tables, List<String> optional) {
    this.session = session;
    try {
      session.run("DROP SCHEMA IF EXISTS public, other CASCADE; CREATE SCHEMA public;" + tables);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    for (String statement : optional) {
      try {
        session.run(statement);
      } catch (SQLException e) {
        // The queries that need it are counted among those that do not run.
      }
    }
  }

  @Override
  public Ruling compare(String query, @Nullable String rewrite) {
    StatementRunner runner = new StatementRunner(session, query);
    Leeway leeway = new Leeway(runner, query);
    if (expected == null || !query.equals(original)) {
      original = query;
      expected = null;
      try {
        // Nested joins can give more rows than memory holds. Such a statement is drawn again.
        expected = runner.run("BEGIN; SET LOCAL statement_timeout = '2s';", query);
      } catch (SQLException e) {
        return new Ruling(Verdict.ORIGINAL_DOES_NOT_RUN, String.valueOf(e.getMessage()));
      }
    }
    Answer wanted = expected;
    Answer actual;
    try {
      actual = rewrite == null ? wanted : runner.run("", rewrite);
    } catch (SQLException e) {
      boolean excused = leeway.allowsFailure(e);
      return new Ruling(
          excused ? Verdict.UNDECIDED : Verdict.WRONG, REWRITE_FAILS + e.getMessage());
    }
    if (!wanted.columns().equals(actual.columns())) {
      return new Ruling(
          Verdict.WRONG, "Other columns: " + actual.columns() + " for " + wanted.columns());
    } else if (!wanted.rows().equals(actual.rows())) {
      boolean excused = leeway.allowsOtherRows(wanted, actual);
      return new Ruling(
          excused ? Verdict.UNDECIDED : Verdict.WRONG,
          "Other rows: " + actual.rows() + " for " + wanted.rows());
    }
    return new Ruling(wanted.rows().isEmpty() ? Verdict.BOTH_EMPTY : Verdict.SAME_ROWS, "");
  }

  @Override
  public void close() {}
}
