package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.benchmarks.equivalence.PostgresSession.Answer;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a statement, or another form of it, so that the answers can be compared. */
final class StatementRunner {
  /** A last ORDER BY on a line of its own leaves no ties, so the order of the rows counts. */
  private static final Pattern ORDERED = Pattern.compile("(?i)\nORDER BY [^()\n]*$");

  private static final Pattern WRITE =
      Pattern.compile("(?im)^(?:UPDATE|DELETE FROM|MERGE INTO|INSERT INTO) (\\S+)");

  private static final Pattern PARAMETER = Pattern.compile("\\?(?!column|\")|(?<!:):wanted|\\$1");

  private final PostgresSession session;
  private final String original;

  StatementRunner(PostgresSession session, String original) {
    this.session = session;
    this.original = original;
  }

  static boolean isWrite(String sql) {
    return WRITE.matcher(sql).find();
  }

  ExecutedPlan plan() throws SQLException {
    return new ExecutedPlan(
        session
            .run("BEGIN; EXPLAIN (ANALYZE, VERBOSE) " + withValues(original) + "\n; ROLLBACK")
            .rows());
  }

  /** A write is answered by the table that it leaves, and undone. */
  Answer run(String setup, String sql) throws SQLException {
    Matcher write = WRITE.matcher(original);
    String script = "SET seed = 0.25;" + withValues(sql) + "\n;";
    boolean writes = write.find();
    if (writes) {
      script = "BEGIN;" + script + "SELECT * FROM " + write.group(1) + ";";
    }
    Answer answer = session.run(setup + script + (writes || !setup.isEmpty() ? "ROLLBACK" : ""));
    return new Answer(answer.columns(), inComparableOrder(answer.rows()));
  }

  List<String> inComparableOrder(List<String> rows) {
    return isWrite(original) || !ORDERED.matcher(original).find() ? sorted(rows) : rows;
  }

  static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().toList();
  }

  /** As a driver does: each {@code ?} takes the next value. */
  private static String withValues(String sql) {
    int[] next = {0};
    return PARAMETER
        .matcher(sql)
        .replaceAll(mark -> mark.group().equals("?") ? String.valueOf(1 + next[0]++ % 3) : "2");
  }
}
