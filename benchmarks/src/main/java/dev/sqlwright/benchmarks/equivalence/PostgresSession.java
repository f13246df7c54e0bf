package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.testkit.ScratchPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** One connection to a scratch database, which also takes the Redshift that PostgreSQL can run. */
final class PostgresSession implements AutoCloseable {
  /** What PostgreSQL lacks, or would enforce. */
  private static final Pattern PHYSICAL_KEYS =
      Pattern.compile(
          "\\s(COMPOUND |INTERLEAVED )?(DISTSTYLE \\w+|(DIST|SORT)KEY ?\\([^)]*\\))|, PRIMARY KEY \\(k\\)");

  private static final Pattern TEMP_NAME = Pattern.compile("#(\\w+)");
  private static final Pattern DATE_PART = Pattern.compile("(?i)(DATEADD|DATEDIFF)\\((\\w+),");

  /** The driver calls MONEY a DOUBLE too. */
  private static final Pattern FINITE_NUMBER = Pattern.compile("[-+.\\de]+");

  /** A sum of doubles depends on the order of its terms in the digits after these. */
  private static final MathContext FLOAT_DIGITS = new MathContext(10);

  /** The columns and rows of every result of a script, as text. */
  record Answer(List<String> columns, List<String> rows) {}

  private final Connection connection;

  PostgresSession() throws SQLException {
    ScratchPostgres server = ScratchPostgres.shared();
    // The simple protocol sends a whole script at once.
    connection =
        DriverManager.getConnection(server.url(server.newDatabase()) + "&preferQueryMode=simple");
    run(library());
    // In UTC, a date or time with a zone would be no different from one without.
    run(
        "SET timezone = 'America/St_Johns'; SET statement_timeout = '20s'; SET synchronous_commit = off; SET jit = off");
    actAs(Dialect.POSTGRES);
  }

  /** For Redshift, its own aggregates hide PostgreSQL's. */
  void actAs(Dialect dialect) {
    try {
      run(
          "SET search_path = public, "
              + (dialect == Dialect.REDSHIFT ? "redshift, pg_catalog, " : "")
              + "library");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String library() {
    try (InputStream in = PostgresSession.class.getResourceAsStream("library.sql")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String withoutPhysicalKeys(String sql) {
    return PHYSICAL_KEYS.matcher(sql).replaceAll("");
  }

  /** A script that fails is rolled back. */
  Answer run(String script) throws SQLException {
    String sql = script.contains("CREATE ") ? withoutPhysicalKeys(script) : script;
    sql = DATE_PART.matcher(TEMP_NAME.matcher(sql).replaceAll("hash_$1")).replaceAll("$1('$2',");
    Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try {
        boolean rows = statement.execute(sql);
        for (; rows || statement.getUpdateCount() >= 0; rows = statement.getMoreResults()) {
          if (rows) {
            read(statement.getResultSet(), answer);
          }
        }
      } catch (SQLException e) {
        statement.execute("ROLLBACK");
        throw e;
      }
    }
    return answer;
  }

  private static void read(ResultSet result, Answer answer) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    int[] types = new int[columns.getColumnCount()];
    for (int i = 0; i < types.length; i++) {
      // The name of the type would cost a query to the server's catalog.
      types[i] = columns.getColumnType(i + 1);
      answer.columns.add(columns.getColumnLabel(i + 1) + ":" + JDBCType.valueOf(types[i]));
    }
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 0; i < types.length; i++) {
        String value = result.getString(i + 1);
        if (value != null && types[i] == Types.CHAR) {
          // Either side of a set operation may give the value, with its own padding.
          value = value.stripTrailing();
        }
        row.add(
            value != null && types[i] == Types.DOUBLE && FINITE_NUMBER.matcher(value).matches()
                ? new BigDecimal(value).round(FLOAT_DIGITS).stripTrailingZeros().toPlainString()
                : value);
      }
      answer.rows.add(row.toString());
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
