package dev.sqlwright.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.config.Partition;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaApiTest {
  private static final Path ORDERS = Cli.PROJECT.resolve("examples/orders");

  /** The page's blocks make one program, and a comment after a line is what that line prints. */
  @Test
  void theManualsProgramPrintsWhatItsCommentsSay(@TempDir Path folder) throws Exception {
    List<String> lines =
        Pattern.compile("(?ms)^```java\\n(.*?)^```")
            .matcher(Files.readString(Cli.PROJECT.resolve("docs/java-api.md")))
            .results()
            .flatMap(block -> block.group(1).lines())
            .toList();
    Path program = folder.resolve("Page.java");
    Files.writeString(
        program,
        "%s class Page { public static void main(String[] args) throws Exception {%n%s%n}}"
            .formatted(
                lines.stream().filter(line -> line.startsWith("import ")).collect(joining()),
                lines.stream().filter(line -> !line.startsWith("import ")).collect(joining("\n"))));
    Cli.Run run = Jvm.run(folder, program.toString());
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out().lines())
        .containsExactlyElementsOf(
            lines.stream()
                .filter(line -> line.contains("; // "))
                .map(line -> line.split("; // ", -1)[1])
                .toList());
  }

  @Test
  void threadsThatShareAnInstanceGetWhatOneThreadGets() throws Exception {
    String sql = Files.readString(ORDERS.resolve("query.sql"));
    String alone = everything(fresh(), sql);
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      // What a catalog works out lazily is contended only on first use, so each round has a new
      // one.
      for (int round = 0; round < 10; round++) {
        Sqlwright shared = fresh();
        Callable<String> work = () -> everything(shared, sql);
        for (Future<String> result : threads.invokeAll(Collections.nCopies(8, work))) {
          assertThat(result.get()).isEqualTo(alone);
        }
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static Sqlwright fresh() throws IOException {
    CatalogBuilder catalog = new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT);
    for (String name : List.of("schema.sql", "tables.csv")) {
      catalog.addText(name, Files.readString(ORDERS.resolve(name)));
    }
    return Sqlwright.builder()
        .catalog(catalog.build())
        .settings(
            Settings.DEFAULT.withPartitions(List.of(Partition.of("fact_orders", "order_date"))))
        .build();
  }

  private static String everything(Sqlwright sqlwright, String sql) {
    return Json.compact(
        List.of(
            sqlwright.decompose(sql),
            sqlwright.assess(sql),
            sqlwright.joins(sql),
            sqlwright.explain(sql),
            sqlwright.lineage(sql),
            sqlwright.lint(sql),
            sqlwright.partitions(sql),
            sqlwright.cost(sql)));
  }
}
