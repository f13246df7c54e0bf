package dev.sqlwright.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.cli.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryCommandTest {
  private static final String EXAMPLE =
      Cli.PROJECT.resolve("examples/history/queries.jsonl").toString();
  private static final String ROW =
      "{\"query\": 1, \"user\": \"ann\", \"starttime\": \"2024-03-05\", \"sql\": \"%s\"}\n";

  @TempDir Path folder;

  @Test
  void parseErrorsExitZeroAndAnUnreadableLogTwo() {
    Cli cli =
        Cli.in(folder)
            .file("logs/a.jsonl", ROW.replace("%s", "SELEC 1"))
            .file("logs/x_connectionlog_1", "not SQL");
    assertThat(cli.run("history", "logs").exit()).isZero();
    Cli.Run missing = cli.run("history", EXAMPLE, "missing.jsonl");
    assertThat(missing.exit()).isEqualTo(2);
    assertThat(missing.out()).contains("(read by ad-hoc)");
    assertThat(missing.err()).contains("missing.jsonl: error: no such file");
  }

  @Test
  void saveNeverOverwritesAnotherFile() {
    Cli cli = Cli.in(folder).file("notes.txt", "mine");
    assertThat(cli.run("history", EXAMPLE, "--save", "notes.txt").exit()).isEqualTo(2);
    assertThat(folder.resolve("notes.txt")).hasContent("mine");
  }

  @Test
  void namesStayTextInDiagrams() {
    Cli cli = Cli.in(folder).stdin(ROW.replace("%s", "SELECT 1 FROM \\\"<b>x</b>\\\""));
    assertThat(cli.run("history", "--output", "mermaid").out())
        .startsWith("flowchart")
        .contains("#60;b")
        .doesNotContain("<b>");
    assertThat(cli.run("history", "--html").out()).contains("&lt;b&gt;x").doesNotContain("<b>x");
  }

  @Test
  void openLineageHasColumnsBetweenRealTables() {
    String events = Cli.in(folder).run("history", EXAMPLE, "--format", "openlineage").out();
    assertThat(events.lines().filter(event -> event.contains("write:shop.mart.revenue")))
        .singleElement()
        .asString()
        .contains("\"name\":\"shop.raw.orders\",\"field\":\"amount\"", "AGGREGATION")
        .doesNotContain("dbt_tmp");
  }
}
