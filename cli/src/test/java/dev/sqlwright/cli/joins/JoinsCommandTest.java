package dev.sqlwright.cli.joins;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlwright.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JoinsCommandTest {
  @TempDir Path folder;

  /** Model-labelled, each from the page that it names. */
  static List<Named<JsonNode>> cases() throws IOException {
    List<Named<JsonNode>> cases = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("src/test/resources/cases/movement.jsonl"))) {
      JsonNode json = new ObjectMapper().readTree(line);
      cases.add(Named.of(json.get("id").asText(), json));
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void predictsTheDocumentedMovement(JsonNode example) {
    StringBuilder sizes = new StringBuilder("schema,table,tbl_rows\n");
    for (Map.Entry<String, JsonNode> table : example.get("rows").properties()) {
      String name = table.getKey().contains(".") ? table.getKey() : "public." + table.getKey();
      sizes.append(name.replace('.', ',')).append(',').append(table.getValue()).append('\n');
    }

    Cli.Run run =
        Cli.in(folder)
            .file("a.sql", example.get("ddl").asText())
            .file("b.csv", sizes.toString())
            .stdin(example.get("sql").asText())
            .run("joins", "--catalog", "a.sql", "--catalog", "b.csv", "--json");

    assertThat(run.json().get("joins").findValues("movement"))
        .containsExactlyInAnyOrderElementsOf(example.get("expected"));
  }

  @Test
  void theSuggestedEntryIsAcceptedAsConfiguration() {
    String query = Cli.PROJECT.resolve("examples/joins/stories.sql").toString();
    String schema = Cli.PROJECT.resolve("examples/joins/schema.sql").toString();
    JsonNode before = Cli.in(folder).run("joins", query, "--catalog", schema, "--json").json();

    JsonNode after =
        Cli.in(folder)
            .file("c.toml", before.at("/findings/0/configuration").asText())
            .run("joins", query, "--catalog", schema, "--config", "c.toml", "--json")
            .json();

    assertThat(before.at("/joins/0/movement").asText()).isEqualTo("DS_DIST_BOTH");
    assertThat(after.at("/findings/0/name").asText()).isEqualTo("dependency-declared");
    assertThat(after.at("/joins/0/cure").asText()).startsWith("Add i.user_id = s.user_id");
  }
}
