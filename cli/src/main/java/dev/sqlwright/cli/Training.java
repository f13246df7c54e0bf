package dev.sqlwright.cli;

import dev.sqlwright.cli.io.Environment;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the usual commands once and prints nothing. The launcher has the JVM list the classes that
 * this loads, and keeps them in a class-data archive, which is what makes a cold start fast.
 */
public final class Training {
  private static final List<String> COMMANDS =
      List.of("decompose", "assess", "joins", "explain", "lineage", "lint", "partitions", "cost");

  private Training() {}

  /** The one argument is the folder of training files. */
  public static void main(String[] args) {
    Environment.ofProcess();
    Environment silent =
        new Environment(
            Path.of(args[0]).toAbsolutePath(),
            Map.of(),
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            "");
    for (String command : COMMANDS) {
      for (String format : List.of("text", "json")) {
        List<String> words = new ArrayList<>(List.of(command, "--format", format));
        Main.run(
            with(
                words,
                "queries/report.sql",
                "--catalog",
                "schema.sql",
                "--catalog",
                "tables.csv",
                "--catalog",
                "tables.json"),
            silent);
        Main.run(with(words, "SELECT a FROM t WHERE b = 1", "--dialect", "bigquery"), silent);
        Main.run(with(words, "queries"), silent);
      }
    }
    Main.run(List.of("impact", "orders.amount", "queries"), silent);
    Main.run(List.of("lint", "--help"), silent);
    Main.run(List.of("--help"), silent);
    System.exit(0);
  }

  private static List<String> with(List<String> words, String... more) {
    List<String> all = new ArrayList<>(words);
    all.addAll(List.of(more));
    return all;
  }
}
