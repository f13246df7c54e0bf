package dev.sqlwright.benchmarks.rewrite;

import dev.sqlwright.testkit.ScratchPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.postgresql.PGConnection;

/**
 * Times SQL from its first statement to its last row, each run in a new connection.
 *
 * @param processorTime count the server process's time on a processor, not the time on the wall
 */
record Stopwatch(ScratchPostgres server, int limitSeconds, int runs, boolean processorTime) {
  private static final String CANCELLED = "57014";

  /** Longer runs vary little, so they are not repeated. */
  private static final double REPEATED_SECONDS = 3;

  Connection connect() throws SQLException {
    return DriverManager.getConnection(server.url("postgres") + "&preferQueryMode=simple");
  }

  /** The fastest of several runs. */
  Run time(String sql) throws SQLException, IOException {
    Run best = once(sql, limitSeconds);
    for (int i = 1; i < runs && best.seconds() < REPEATED_SECONDS; i++) {
      Run next = once(sql, limitSeconds);
      best = next.seconds() < best.seconds() ? next : best;
    }
    return best;
  }

  /** Runs what timed out to its end, untimed, without the loops that made it slow. */
  List<String> rows(String sql) throws SQLException, IOException {
    return Objects.requireNonNull(once("SET enable_nestloop = off; " + sql, 0).rows());
  }

  private Run once(String sql, int limit) throws SQLException, IOException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(limit);
      double start = now(connection);
      boolean isRows;
      try {
        isRows = statement.execute(sql);
      } catch (SQLException e) {
        if (!CANCELLED.equals(e.getSQLState())) {
          throw e;
        }
        return new Run(Math.min(limit, now(connection) - start), true, null);
      }
      double seconds = now(connection) - start;
      while (!isRows && statement.getUpdateCount() != -1) {
        isRows = statement.getMoreResults();
      }
      return new Run(seconds, false, lines(statement.getResultSet()));
    }
  }

  private double now(Connection connection) throws SQLException, IOException {
    if (!processorTime) {
      return System.nanoTime() / 1e9;
    }
    int process = connection.unwrap(PGConnection.class).getBackendPID();
    String counters = Files.readString(Path.of("/proc/" + process + "/schedstat"));
    return Long.parseLong(counters.substring(0, counters.indexOf(' '))) / 1e9;
  }

  private static List<String> lines(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner("\t");
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        String value = rows.getString(i);
        line.add(value == null ? "\\N" : value);
      }
      lines.add(line.toString());
    }
    Collections.sort(lines);
    StringJoiner header = new StringJoiner("\t");
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      header.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i));
    }
    lines.add(0, header.toString());
    return lines;
  }
}
