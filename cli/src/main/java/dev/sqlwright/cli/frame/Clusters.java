package dev.sqlwright.cli.frame;

import dev.sqlwright.cli.io.Environment;
import dev.sqlwright.warehouse.jdbc.Cluster;
import java.io.Console;
import org.jspecify.annotations.Nullable;

/** Makes the cluster that a command line names. */
public final class Clusters {
  private Clusters() {}

  /** The cluster at {@code url}, with its password from PGPASSWORD or the terminal. */
  public static Cluster at(String url, Environment environment) {
    return new Cluster(
        url,
        environment.variables(),
        environment.inputIsTerminal() ? Clusters::readPassword : Cluster.Prompt.NONE);
  }

  @SuppressWarnings("SystemConsoleNull") // It is null when the output is redirected.
  private static @Nullable String readPassword(String question) {
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("%s", question);
    return typed == null ? null : new String(typed);
  }
}
