package dev.sqlwright.cli.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.explain.Language;
import dev.sqlwright.cli.Cli;
import dev.sqlwright.cli.graph.Graph;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExplainCommandTest {
  private static final String QUERY = "SELECT a FROM t";

  private static Cli.Run run(String... args) {
    return Cli.in(Cli.PROJECT).run(args);
  }

  @Test
  void printsTheWalkthroughThenTheDiagramOrEitherAlone() {
    String walkthrough = run("explain", "--walkthrough", QUERY).out();
    String diagram = run("explain", "--mermaid", QUERY).out();
    assertThat(walkthrough).contains("Reads t.").doesNotContain("flowchart");
    assertThat(diagram).startsWith("flowchart LR");
    assertThat(run(QUERY).out()).isEqualTo(walkthrough + "\n" + diagram);
  }

  @Test
  void jsonHoldsEachStepsSourcesOperationsAndOutputs() {
    JsonNode step = run("explain", "--json", QUERY).json().at("/statements/0/steps/0");
    assertThat(step.get("name").asText()).isEqualTo("result");
    assertThat(step.get("sources")).hasToString("[\"t\"]");
    assertThat(step.get("operations")).hasToString("[\"Reads t.\",\"Outputs a.\"]");
    assertThat(step.get("outputs")).hasToString("[\"a\"]");
  }

  @Test
  void markdownKeepsNamesAsText() {
    String out = run("--format", "markdown", "SELECT DISTINCT \"<b>`x\" FROM \"*t*\"").out();
    assertThat(out)
        .contains("- Reads `*t*`.", "Outputs `` \"<b>`x\" ``.", "\\<b\\>\\`x")
        .contains("```mermaid\nflowchart LR");
  }

  @Test
  void aScriptIsOneDiagramJoinedAtItsTables() {
    String script =
        "DROP TABLE IF EXISTS s; CREATE TABLE s AS SELECT a FROM t; UPDATE s SET a = 1;"
            + " SELECT a FROM s";
    assertThat(run("--mermaid", script).out())
        .contains("n0 --> n1\n  n1 --> n2\n  n2 --> n3\n")
        .doesNotContain("n4");
  }

  @Test
  void theResultsOfAScriptAreToldApart() {
    assertThat(run("--mermaid", QUERY + ";\n" + QUERY).out())
        .contains("result (line 1)", "result (line 2)");
  }

  @Test
  void aDiagramTooLargeForMermaidPointsToThePage() {
    String union = IntStream.range(0, 501).mapToObj(i -> QUERY + i).collect(joining(" UNION ALL "));
    Cli.Run run = Cli.in(Cli.PROJECT).stdin(union).run("explain");
    assertThat(run.exit()).isZero();
    assertThat(run.out()).contains("501 parts").doesNotContain("flowchart");
    assertThat(run.err()).contains("501 edges", "--html");
  }

  @Test
  void aLongScriptLeadsAColumnPastTheWritesThatLeaveItAlone() {
    String inserts =
        IntStream.range(0, 1_000)
            .mapToObj(i -> "INSERT INTO t (c" + i + ") VALUES (1);")
            .collect(joining());
    Graph graph =
        ExplanationGraph.of(
            Sqlwright.builder().build().explain(inserts + "SELECT c500 FROM t"), Language.ENGLISH);
    assertThat(graph.columnEdges())
        .hasSizeLessThan(25_000)
        .extracting(edge -> edge.from().index() + ">" + edge.to().index())
        .contains("500>999", "999>1000");
  }

  @Test
  void thePageIsSmallAndListsWhatWasNotUnderstood() {
    Cli.Run run = run("--html", "--lang", "French", QUERY + "; SELECT FROM FROM");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.out())
        .contains("<html lang=\"en\">", "\"title\":\"Not understood\"")
        .hasSizeLessThan(60_000);
  }
}
