package dev.sqlwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.testkit.ScratchPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Objects;

/** Databases on PostgreSQL that hold tables shaped like Redshift's system views. */
public final class StandInCluster {
  /** A user with no rights of their own, whose password is {@link #PASSWORD}. */
  public static final String ANALYST = "analyst";

  public static final String PASSWORD = "open-sesame";

  private static boolean hasUsers;

  private final ScratchPostgres server = ScratchPostgres.shared();

  public StandInCluster() throws SQLException {
    createUsers(server);
  }

  private static synchronized void createUsers(ScratchPostgres server) throws SQLException {
    if (!hasUsers) {
      server.execute(
          "postgres",
          "CREATE USER "
              + ANALYST
              + " PASSWORD '"
              + PASSWORD
              + "'; CREATE USER \"o'brien\"; CREATE USER etl");
      hasUsers = true;
    }
  }

  /** A new database, set up by a script beside this class. */
  public String newDatabase(String script) throws SQLException, IOException {
    String name = server.newDatabase();
    try (InputStream in =
        Objects.requireNonNull(StandInCluster.class.getResourceAsStream(script))) {
      server.execute(name, new String(in.readAllBytes(), UTF_8));
    }
    return name;
  }

  public ScratchPostgres server() {
    return server;
  }
}
