package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.testkit.ScratchPostgres;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends both texts to PostgreSQL as they are. It shares no code with the decomposer or verify. */
final class PostgresReferee implements Referee {
  /** What PostgreSQL lacks, or would enforce. */
  private static final Pattern KEYS =
      Pattern.compile(
          "\\s(COMPOUND |INTERLEAVED )?(DISTSTYLE \\w+|(DIST|SORT)KEY ?\\([^)]*\\))|, PRIMARY KEY \\(k\\)");

  private static final Pattern ORDERED = Pattern.compile("(?i)\nORDER BY [^()\n]*$");

  private record Answer(List<String> columns, List<String> rows) {}

  private final Connection connection;

  /** Empties the database, then runs each statement. Those that fail are left out. */
  PostgresReferee(String database, String tables, List<String> views) {
    try {
      connection = ScratchPostgres.shared().connect(database);
      run("DROP SCHEMA IF EXISTS public, other CASCADE; CREATE SCHEMA public;" + tables);
      run("SET statement_timeout = '5s'; SET synchronous_commit = off");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    for (String view : views) {
      try {
        run(view);
      } catch (SQLException e) {
        // The queries that read it are counted among those that do not run.
      }
    }
  }

  @Override
  public Ruling compare(String query, @Nullable String script) {
    Answer expected;
    Answer actual;
    try {
      expected = run(query);
    } catch (SQLException e) {
      return new Ruling(Verdict.ORIGINAL_DOES_NOT_RUN, String.valueOf(e.getMessage()));
    }
    try {
      actual = script == null ? expected : run(script);
    } catch (SQLException e) {
      rollBack();
      return new Ruling(Verdict.WRONG, "The script fails. " + e.getMessage());
    }
    if (!ORDERED.matcher(query).find()) {
      Collections.sort(expected.rows);
      Collections.sort(actual.rows);
    }
    if (!expected.columns.equals(actual.columns)) {
      return new Ruling(
          Verdict.WRONG, "Other columns: " + actual.columns + " for " + expected.columns);
    } else if (!expected.rows.equals(actual.rows)) {
      return new Ruling(Verdict.WRONG, "Other rows: " + actual.rows + " for " + expected.rows);
    }
    return new Ruling(expected.rows.isEmpty() ? Verdict.BOTH_EMPTY : Verdict.SAME_ROWS, "");
  }

  private Answer run(String sql) throws SQLException {
    Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      boolean rows =
          statement.execute(KEYS.matcher(sql).replaceAll("").replaceAll("#(\\w+)", "hash_$1"));
      for (; rows || statement.getUpdateCount() >= 0; rows = statement.getMoreResults()) {
        if (rows) {
          read(statement.getResultSet(), answer);
        }
      }
    }
    return answer;
  }

  private static void read(ResultSet result, Answer answer) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      // The name of the type would cost a query to the server's catalog.
      answer.columns.add(
          columns.getColumnLabel(i) + ":" + java.sql.JDBCType.valueOf(columns.getColumnType(i)));
    }
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        // Of equal values such as 1.0 and 1.00, or CHAR 'a' and 'a ', a group may show either.
        row.add(
            result.getObject(i) instanceof Number number
                ? new BigDecimal(number.toString())
                    .round(new MathContext(10))
                    .stripTrailingZeros()
                    .toPlainString()
                : String.valueOf(result.getString(i)).stripTrailing());
      }
      answer.rows.add(row.toString());
    }
  }

  private void rollBack() {
    try {
      run("ROLLBACK");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
