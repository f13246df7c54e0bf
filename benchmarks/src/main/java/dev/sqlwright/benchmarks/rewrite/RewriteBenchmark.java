package dev.sqlwright.benchmarks.rewrite;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.testkit.ScratchPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command that docs/rewrite-benchmark.md describes. */
@Command(
    name = "rewrite",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times TPC-DS queries and their scripts on PostgreSQL. Exits 1 if rows differ.")
public final class RewriteBenchmark implements Callable<Integer> {
  /** Room for scale 1 and its stages in memory, so that neither side waits for a disk. */
  private static final List<String> SETTINGS =
      List.of("shared_buffers=3GB", "work_mem=256MB", "temp_buffers=1GB", "autovacuum=off");

  private static final double SCALE = 1;

  @Parameters(paramLabel = "FOLDER", description = "Holds schema.sql and queries/*.sql.")
  private Path workloadFolder = Path.of("");

  @Option(names = "--database", description = "Where the data is kept between runs.")
  private Path folder = Path.of(System.getProperty("java.io.tmpdir"), "sqlwright-tpcds");

  @Option(names = "--strategy", description = "all or cheapest.")
  private DecomposeOptions.Strategy strategy = DecomposeOptions.Strategy.CHEAPEST;

  @Option(names = "--only", description = "The queries whose names match this expression.")
  private Pattern only = Pattern.compile(".*");

  @Option(names = "--timeout", description = "Seconds for a query or a whole script.")
  private int timeout = 20;

  @Option(names = "--runs", description = "A short query counts with the fastest of this many.")
  private int runs = 2;

  @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for the server.")
  private List<String> moreSettings = new ArrayList<>();

  @Option(names = "--reuse-times", description = "Take the originals' times from the last run.")
  private boolean reuseTimes;

  @Option(
      names = "--processor-time",
      description = "For a busy Linux machine: count processor time, with no parallel workers.")
  private boolean processorTime;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new RewriteBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Workload workload = Workload.read(workloadFolder, only);
    List<String> settings = new ArrayList<>(SETTINGS);
    settings.addAll(moreSettings);
    if (processorTime) {
      settings.add("max_parallel_workers_per_gather=0");
    }
    try (ScratchPostgres server = ScratchPostgres.start(folder, settings)) {
      Stopwatch stopwatch = new Stopwatch(server, timeout, runs, processorTime);
      Catalog catalog;
      try (Connection connection = stopwatch.connect()) {
        catalog = TpcdsDatabase.prepare(connection, workload.schema(), SCALE, folder);
        String version = connection.getMetaData().getDatabaseProductVersion();
        System.out.println("PostgreSQL " + version + ", " + String.join(", ", settings) + "\n");
      }
      Originals originals = new Originals(stopwatch, folder.resolve("originals"), reuseTimes);
      return compare(workload, originals, catalog).hasDifferentRows() ? 1 : 0;
    }
  }

  private Report compare(Workload workload, Originals originals, Catalog catalog)
      throws IOException, SQLException {
    Sqlwright sqlwright = Sqlwright.builder().dialect(Dialect.POSTGRES).catalog(catalog).build();
    DecomposeOptions options = DecomposeOptions.DEFAULT.withStrategy(strategy);
    Report report = new Report(System.out);
    for (Workload.Query query : workload.queries()) {
      Run original;
      try {
        original = originals.time(query);
      } catch (SQLException e) {
        report.reject(query.name(), String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        continue;
      }
      report.add(Comparison.of(query, original, originals, sqlwright, options));
    }
    report.summarise();
    return report;
  }
}
