package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.benchmarks.equivalence.PostgresSession.Answer;
import dev.sqlwright.benchmarks.equivalence.generator.TieMark;
import dev.sqlwright.benchmarks.equivalence.generator.World;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the original itself leaves open, and so cannot be held against a rewrite. */
final class Leeway {
  /**
   * Such a statement is compared under one seed, since no plan of it is more right than another.
   */
  private static final Pattern DRAWS_NUMBERS = Pattern.compile("(?i)random\\(|shuffled");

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
  private static final Pattern ONE_ROW_CTE =
      Pattern.compile("(?i)\\b(" + World.CONSTANTS_CTE + ") AS (?:NOT MATERIALIZED )?\\(");
  private static final Pattern UNSUPPORTED_VALUE =
      Pattern.compile(
          "nondeterministic collations are not supported|cannot convert (NaN|infinity)");
  private static final int RERUNS = 192;

  private final StatementRunner runner;
  private final String original;

  Leeway(StatementRunner runner, String original) {
    this.runner = runner;
    this.original = original;
  }

  boolean allowsFailure(SQLException failure) {
    return isDataError(failure) && (planSkipsInput() || anyRerun(answer -> answer == null));
  }

  boolean allowsOtherRows(Answer wanted, Answer actual) {
    return showsOtherEqualNumbers(wanted, actual)
        || misordersSubtotals(wanted, actual)
        || tiesDecide()
        || anyRerun(answer -> answer != null && !answer.equals(wanted));
  }

  /** Whether it takes a row to raise it. */
  private static boolean isDataError(SQLException e) {
    return String.valueOf(e.getSQLState()).matches("2[12].*")
        || UNSUPPORTED_VALUE.matcher(String.valueOf(e.getMessage())).find();
  }

  private boolean planSkipsInput() {
    try {
      return runner.plan().skipsInput();
    } catch (SQLException e) {
      return isDataError(e);
    }
  }

  /** A group of 1.0 and 1.00 may show either, and a sort may put either first. */
  private boolean showsOtherEqualNumbers(Answer wanted, Answer actual) {
    UnaryOperator<List<String>> byValue =
        rows ->
            runner.inComparableOrder(
                rows.stream().map(row -> TRAILING_ZEROS.matcher(row).replaceAll("$1")).toList());
    try {
      return byValue.apply(wanted.rows()).equals(byValue.apply(actual.rows()))
          && wanted.columns().stream().anyMatch(column -> column.endsWith(":NUMERIC"))
          && (StatementRunner.sorted(wanted.rows()).equals(StatementRunner.sorted(actual.rows()))
              || runner.plan().groups());
    } catch (SQLException e) {
      return false;
    }
  }

  /**
   * PostgreSQL 15 does not sort by a key that equals a constant or an earlier key, though a
   * subtotal blanks it.
   */
  private boolean misordersSubtotals(Answer wanted, Answer actual) {
    try {
      ExecutedPlan plan = runner.plan();
      return plan.hasGroupingSets()
          && (StatementRunner.sorted(wanted.rows()).equals(StatementRunner.sorted(actual.rows()))
              || plan.limitsPartlySortedGroups());
    } catch (SQLException e) {
      return false;
    }
  }

  /** Whether the original gives other rows when its LIMITs break their ties the other way. */
  private boolean tiesDecide() {
    try {
      return !runner
          .run("", TieMark.broken(original, " ASC"))
          .equals(runner.run("", TieMark.broken(original, " DESC")));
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
            runner.run(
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
    String ranged = EQUALS_CONSTANT.matcher(sql).replaceAll(" BETWEEN $1 AND $1");
    return ONE_ROW_CTE.matcher(ranged).replaceAll("$1 AS MATERIALIZED (");
  }
}
