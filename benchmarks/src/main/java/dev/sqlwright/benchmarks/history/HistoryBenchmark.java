package dev.sqlwright.benchmarks.history;

import dev.sqlwright.benchmarks.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Times {@code history}, whole process, and prints queries a second. */
public final class HistoryBenchmark {
  private static final int QUERIES = 1_000_000;

  private HistoryBenchmark() {}

  /** Takes the launcher. */
  public static void main(String[] args) throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create()) {
      Path log = scratch.folder().resolve("log.jsonl");
      long characters = VariedLog.write(log, QUERIES);
      Path report = scratch.folder().resolve("report.txt");
      ProcessBuilder history =
          new ProcessBuilder(args[0], "history", log.toString())
              .redirectOutput(report.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT);
      history.environment().put("SQLWRIGHT_OPTS", "-Xmx512m");
      long start = System.nanoTime();
      int exit = history.start().waitFor();
      double seconds = (System.nanoTime() - start) / 1e9;
      List<String> footer =
          Files.readAllLines(report).stream().filter(line -> line.startsWith("Mined ")).toList();
      String expected =
          String.format(Locale.ROOT, "Mined %,d queries .*, 0 parse errors\\.", QUERIES);
      if (exit != 0 || footer.size() != 1 || !footer.get(0).matches(expected)) {
        throw new IllegalStateException("history exited with " + exit + " and said " + footer);
      }
      System.out.println(footer.get(0));
      System.out.printf(
          Locale.ROOT,
          "%d MB of SQL in %.1f s with a 512 MB heap: %,.0f queries a second (target 20,000)%n",
          characters / 1_000_000,
          seconds,
          QUERIES / seconds);
    }
  }
}
