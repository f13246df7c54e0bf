package dev.sqlwright.cli.decompose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecompositionPageTest {
  private static Cli.Run decompose(String format, String query) {
    return Cli.in(Cli.PROJECT)
        .run(
            "decompose",
            format,
            query,
            "--catalog",
            "examples/orders/schema.sql",
            "--catalog",
            "examples/orders/tables.csv");
  }

  @Test
  void theDiagramHasTheQueryAndThenItsStages() {
    String[] parts = decompose("--mermaid", "examples/orders/query.sql").out().split("\nend\n", -1);
    assertThat(parts[0])
        .contains("Before", "2 billion rows", "DS_DIST_ALL_NONE")
        .doesNotContain("sw_");
    assertThat(parts[1])
        .contains("After", "sw_fact_orders<br>about", "narrows", "DS_DIST_NONE")
        .doesNotContain("subquery");
  }

  @Test
  void aKeptViewIsDrawnWithoutItsTables() {
    Cli.Run run =
        Cli.in(Cli.PROJECT)
            .run("decompose", "--mermaid", "--keep-view", "v_orders", "examples/orders/query.sql");
    assertThat(run.out()).contains("After", "v_orders").doesNotContain("fact_orders");
  }

  @Test
  void theScriptOnAPageNamesItsFileWithoutThePath(@TempDir Path scratch) throws IOException {
    Path folder =
        Files.createDirectory(scratch.resolve("private words 5% $x why? ".repeat(5).strip()));
    Path query =
        Files.copy(Cli.PROJECT.resolve("examples/orders/query.sql"), folder.resolve("query.sql"));

    assertThat(decompose("--html", query.toString()).out())
        .contains("-- Review (query.sql:1):")
        .doesNotContain("private words", scratch.toString());
  }

  @Test
  void aRefusedQueryGetsNoPage() {
    Cli.Run run = decompose("--html", "DELETE FROM t");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
  }
}
