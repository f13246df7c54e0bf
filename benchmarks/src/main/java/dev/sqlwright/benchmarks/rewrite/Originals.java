package dev.sqlwright.benchmarks.rewrite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** The times and rows of the queries as written, kept in a folder between runs. */
record Originals(Stopwatch stopwatch, Path folder, boolean reuseTimes) {

  Run time(Workload.Query query) throws SQLException, IOException {
    Path file = file(query, stopwatch.processorTime() ? "processor-time" : "time");
    if (reuseTimes && Files.exists(file)) {
      List<String> saved = Files.readAllLines(file);
      return new Run(Double.parseDouble(saved.get(0)), Boolean.parseBoolean(saved.get(1)), null);
    }
    Run run = stopwatch.time(query.sql());
    Files.writeString(file, run.seconds() + "\n" + run.timedOut() + "\n");
    if (run.rows() != null) {
      Files.write(file(query, "rows"), run.rows());
    }
    return run;
  }

  List<String> rows(Workload.Query query) throws SQLException, IOException {
    Path file = file(query, "rows");
    if (!Files.exists(file)) {
      System.err.println(query.name() + ": running the original to its end, for its rows");
      Files.write(file, stopwatch.rows(query.sql()));
    }
    return Files.readAllLines(file);
  }

  /** The name holds a hash of the text, so an edited query is run again. */
  private Path file(Workload.Query query, String kind) throws IOException {
    String hash = Integer.toHexString(query.sql().hashCode());
    return Files.createDirectories(folder).resolve(query.name() + "-" + hash + "." + kind);
  }
}
