package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.benchmarks.equivalence.PostgresSession.Answer;
import dev.sqlwright.benchmarks.equivalence.generator.TieMark;
import dev.sqlwright.rewrite.Verdict;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends both texts to PostgreSQL as they are. It shares no code with the rewriter or verify. */
final class PostgresReferee implements Referee {
  static final String REWRITE_FAILS = "The rewrite fails. ";

  /** A last ORDER BY on a line of its own leaves no ties, so the order of the rows counts. */
  private static final Pattern ORDERED = Pattern.compile("(?i)\nORDER BY [^()\n]*$");

  private static final Pattern WRITE =
      Pattern.compile("(?im)^(?:UPDATE|DELETE FROM|MERGE INTO|INSERT INTO) (\\S+)");

  /**
   * Such a statement is compared under one seed, since no plan of it is more right than another.
   */
  private static final Pattern DRAWS_NUMBERS = Pattern.compile("(?i)random\\(|shuffled");

  private static final Pattern PARAMETER = Pattern.compile("\\?(?!column|\")|(?<!:):wanted|\\$1");
  private static final List<String> PLANNER_SWITCHES =
      List.of(
          "enable_hashjoin",
          "enable_mergejoin",
          "enable_nestloop",
          "enable_hashagg",
          "enable_sort");
  private static final Pattern TRAILING_ZEROS =
      Pattern.compile("(?:\\.0+|(\\.\\d*[1-9])0+)(?=\\||$)");
  private static final Pattern EQUALS_CONSTANT =
      Pattern.compile(
          "(?i) = ([\\d.]+|'[^']*'|DATE '[^']*')(?=\\s*([)\\n]|$)| (AND|OR|GROUP|ORDER) )");
  private static final Pattern UNSUPPORTED_VALUE =
      Pattern.compile(
          "nondeterministic collations are not supported|cannot convert (NaN|infinity)");
  private static final int RERUNS = 192;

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

  static boolean isWrite(String sql) {
    return WRITE.matcher(sql).find();
  }

  @Override
  public Ruling compare(String query, @Nullable String rewrite) {
    if (expected == null || !query.equals(original)) {
      original = query;
      expected = null;
      try {
        expected = run("", query);
      } catch (SQLException e) {
        return new Ruling(Verdict.ORIGINAL_DOES_NOT_RUN, String.valueOf(e.getMessage()));
      }
    }
    Answer wanted = expected;
    Answer actual;
    try {
      actual = rewrite == null ? wanted : run("", rewrite);
    } catch (SQLException e) {
      boolean excused = isDataError(e) && (planSkipsInput() || anyRerun(answer -> answer == null));
      return new Ruling(
          excused ? Verdict.UNDECIDED : Verdict.WRONG, REWRITE_FAILS + e.getMessage());
    }
    if (!wanted.columns().equals(actual.columns())) {
      return new Ruling(
          Verdict.WRONG, "Other columns: " + actual.columns() + " for " + wanted.columns());
    } else if (!wanted.rows().equals(actual.rows())) {
      boolean excused =
          showsOtherEqualNumbers(wanted, actual)
              || misordersSubtotals(wanted, actual)
              || tiesDecide()
              || anyRerun(answer -> answer != null && !answer.equals(wanted));
      return new Ruling(
          excused ? Verdict.UNDECIDED : Verdict.WRONG,
          "Other rows: " + actual.rows() + " for " + wanted.rows());
    }
    return new Ruling(wanted.rows().isEmpty() ? Verdict.BOTH_EMPTY : Verdict.SAME_ROWS, "");
  }

  /** Whether it takes a row to raise it. */
  private static boolean isDataError(SQLException e) {
    return String.valueOf(e.getSQLState()).matches("2[12].*") || isUnsupportedValue(e);
  }

  private static boolean isUnsupportedValue(SQLException e) {
    return UNSUPPORTED_VALUE.matcher(String.valueOf(e.getMessage())).find();
  }

  private boolean planSkipsInput() {
    try {
      return plan().skipsInput();
    } catch (SQLException e) {
      return isDataError(e);
    }
  }

  private ExecutedPlan plan() throws SQLException {
    return new ExecutedPlan(
        session
            .run("BEGIN; EXPLAIN (ANALYZE, VERBOSE) " + withValues(original) + "\n; ROLLBACK")
            .rows());
  }

  /** A group of 1.0 and 1.00 may show either, and a sort may put either first. */
  private boolean showsOtherEqualNumbers(Answer wanted, Answer actual) {
    UnaryOperator<List<String>> byValue =
        rows ->
            inComparableOrder(
                rows.stream().map(row -> TRAILING_ZEROS.matcher(row).replaceAll("$1")).toList());
    try {
      return byValue.apply(wanted.rows()).equals(byValue.apply(actual.rows()))
          && wanted.columns().stream().anyMatch(column -> column.endsWith(":NUMERIC"))
          && (sorted(wanted.rows()).equals(sorted(actual.rows())) || plan().groups());
    } catch (SQLException e) {
      return false;
    }
  }

  /** PostgreSQL 15 does not sort by a key that a filter fixes, though a subtotal blanks it. */
  private boolean misordersSubtotals(Answer wanted, Answer actual) {
    try {
      return sorted(wanted.rows()).equals(sorted(actual.rows())) && plan().hasGroupingSets();
    } catch (SQLException e) {
      return false;
    }
  }

  /** Whether the original gives other rows when its LIMITs break their ties the other way. */
  private boolean tiesDecide() {
    try {
      return !run("", TieMark.broken(original, " ASC"))
          .equals(run("", TieMark.broken(original, " DESC")));
    } catch (SQLException e) {
      return isDataError(e);
    }
  }

  private interface RerunTest {
    /** The answer is null if the original fails on its data. */
    boolean holds(@Nullable Answer answer);
  }

  /**
   * Runs the original again, with the tables' rows in other orders, and under other plans and
   * sizes.
   */
  private boolean anyRerun(RerunTest test) {
    for (int i = 0; i < RERUNS && !DRAWS_NUMBERS.matcher(original).find(); i++) {
      StringBuilder setup = new StringBuilder("BEGIN; SET seed = " + (double) i / RERUNS + ";");
      for (int bit = 0; bit < PLANNER_SWITCHES.size(); bit++) {
        setup.append("SET LOCAL " + PLANNER_SWITCHES.get(bit) + " = " + (i >> bit & 1) + ";");
      }
      if (i >= RERUNS / 3) {
        setup.append("DO 'BEGIN CALL invent_table_sizes(); END';");
      } else if (i >= RERUNS / 6) {
        setup.append("SET LOCAL join_collapse_limit = 1; SET LOCAL from_collapse_limit = 1;");
      }
      try {
        // The driver reads no result after that of a bare CALL.
        Answer answer =
            run(
                setup + "DO 'BEGIN CALL shuffle_tables(); END';",
                i % 3 == 2 ? withoutConstantEqualities(original) : original);
        if (test.holds(answer)) {
          return true;
        }
      } catch (SQLException e) {
        if (isDataError(e) && test.holds(null)) {
          return true;
        }
      }
    }
    return false;
  }

  /** It means the same, but the planner no longer carries the constant along the joins. */
  private static String withoutConstantEqualities(String sql) {
    return EQUALS_CONSTANT.matcher(sql).replaceAll(" BETWEEN $1 AND $1");
  }

  /** A write is answered by the table that it leaves, and undone. */
  private Answer run(String setup, String sql) throws SQLException {
    Matcher write = WRITE.matcher(original);
    String script = "SET seed = 0.25;" + withValues(sql) + "\n;";
    boolean writes = write.find();
    if (writes) {
      script = "BEGIN;" + script + "SELECT * FROM " + write.group(1) + ";";
    }
    Answer answer = session.run(setup + script + (writes || !setup.isEmpty() ? "ROLLBACK" : ""));
    return new Answer(answer.columns(), inComparableOrder(answer.rows()));
  }

  private List<String> inComparableOrder(List<String> rows) {
    return isWrite(original) || !ORDERED.matcher(original).find() ? sorted(rows) : rows;
  }

  private static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().toList();
  }

  /** As a driver does: each {@code ?} takes the next value. */
  private static String withValues(String sql) {
    int[] next = {0};
    return PARAMETER
        .matcher(sql)
        .replaceAll(mark -> mark.group().equals("?") ? String.valueOf(1 + next[0]++ % 3) : "2");
  }

  @Override
  public void close() {}
}
