package dev.sqlwright.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColdStartTest {
  /** Each adds tens or hundreds of milliseconds to a run that takes little more than a hundred. */
  private static final List<String> SLOW_TO_LOAD =
      List.of(
          "picocli.",
          "org.duckdb.",
          "org.sqlite.",
          "org.eclipse.",
          "io.openlineage.",
          "io.modelcontextprotocol.",
          "java.net.http.",
          "com.fasterxml.jackson.databind.ObjectMapper");

  @ParameterizedTest
  @ValueSource(strings = {"assess", "lint", "partitions", "lineage", "decompose"})
  void aUsualRunLoadsNoHeavyLibrary(String command, @TempDir Path scratch) throws Exception {
    Cli.Run run =
        Jvm.run(
            scratch,
            "-Xlog:class+load::none",
            Main.class.getName(),
            command,
            "examples/orders/query.sql",
            "--json");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out().lines())
        .anyMatch(line -> line.startsWith("dev.sqlwright.bind."))
        .filteredOn(line -> SLOW_TO_LOAD.stream().anyMatch(line::startsWith))
        .isEmpty();
  }
}
