package dev.sqlwright.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.decompose.Stage;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.warehouse.verify.Verification;
import dev.sqlwright.warehouse.verify.Verification.Outcome;
import dev.sqlwright.warehouse.verify.Verifier;
import dev.sqlwright.warehouse.verify.VerifyOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Model-labelled queries that each hold a trap for a rewriter, with rows that spring it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RewriteCasesTest {
  private final Sqlwright sqlwright =
      Sqlwright.builder()
          .catalog(
              new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
                  .addText("schema.sql", read("schema.sql"))
                  .addText("tables.csv", read("tables.csv"))
                  .build())
          .build();
  private final Verifier onTheirRows =
      new Verifier(
          sqlwright, VerifyOptions.on(new VerifyOptions.Given(Input.of(read("data.sql")))));
  private final Verifier onGeneratedRows = new Verifier(sqlwright, VerifyOptions.DEFAULT);
  private final Verifier onFewRows =
      new Verifier(sqlwright, VerifyOptions.on(new VerifyOptions.Generated(1, 4)));

  private static String read(String name) {
    try {
      return Files.readString(Path.of("src/test/resources/cases/rewrite", name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Named<JsonNode>> having(String field) throws IOException {
    List<Named<JsonNode>> cases = new ArrayList<>();
    ObjectMapper mapper = new ObjectMapper();
    for (String line : read("queries.jsonl").lines().toList()) {
      JsonNode node = mapper.readTree(line);
      if (node.has(field)) {
        cases.add(Named.of(node.get("id").asText(), node));
      }
    }
    return cases;
  }

  static List<Named<JsonNode>> all() throws IOException {
    return having("sql");
  }

  static List<Named<JsonNode>> narrowed() throws IOException {
    return having("max_rows");
  }

  static List<Named<JsonNode>> wrong() throws IOException {
    return having("wrong");
  }

  @AfterAll
  void close() {
    onTheirRows.close();
    onGeneratedRows.close();
    onFewRows.close();
  }

  @ParameterizedTest
  @MethodSource("all")
  void theScriptReturnsTheSameRows(JsonNode c) {
    String sql = c.get("sql").asText();
    for (DecomposeOptions.Strategy strategy : DecomposeOptions.Strategy.values()) {
      Decomposition result =
          sqlwright.decompose(Input.of(sql), DecomposeOptions.DEFAULT.withStrategy(strategy));
      assertThat(result.errors()).isEmpty();
      // The trap of a NOT IN that meets a NULL is that its right answer is nothing.
      assertThat(onTheirRows.verify(sql, result.script()).reason())
          .matches("Names, types and rows agree.*|The original finds no rows.*");
    }
  }

  @ParameterizedTest
  @MethodSource("narrowed")
  void theStagesAreNoLargerThanTheyNeedBe(JsonNode c) {
    StringBuilder script = new StringBuilder();
    List<String> checks = new ArrayList<>();
    for (Stage stage : sqlwright.decompose(c.get("sql").asText()).stages()) {
      script.append("CREATE TEMP TABLE " + stage.name() + " AS " + stage.select() + ";\n");
      List<JsonNode> limits =
          stage.sources().stream()
              .filter(c.get("max_rows")::has)
              .map(c.get("max_rows")::get)
              .toList();
      if (!limits.isEmpty()) {
        checks.add(
            "(SELECT COUNT(*) FROM "
                + stage.name()
                + ") <= "
                + limits.stream().mapToInt(JsonNode::asInt).sum());
      }
    }
    assertThat(checks).isNotEmpty();
    script.append("SELECT " + String.join(" AND ", checks) + " AS small");
    assertOutcome(onTheirRows.verify("SELECT TRUE AS small", script.toString()), Outcome.SAME);
  }

  @ParameterizedTest
  @MethodSource("wrong")
  void generatedRowsExposeTheWrongRewrite(JsonNode c) {
    assertOutcome(
        onGeneratedRows.verify(c.get("sql").asText(), c.get("wrong").asText()), Outcome.DIFFERENT);
  }

  static List<String> pairs() {
    return read("../verify.txt")
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void verifyGivesTheOutcome(String line) {
    String[] parts = line.split(" ## ", -1);
    Input original =
        Input.of(parts[1])
            .withDialect(parts[1].startsWith("/* postgres") ? Dialect.POSTGRES : Dialect.REDSHIFT);
    Outcome expected = Outcome.valueOf(parts[0].toUpperCase(Locale.ROOT));
    // A difference ends the search by itself.
    Verifier verifier = expected == Outcome.DIFFERENT ? onGeneratedRows : onFewRows;
    assertOutcome(
        parts.length == 2
            ? verifier.verify(original)
            : verifier.verify(original, Input.of(parts[2])),
        expected);
  }

  private static void assertOutcome(Verification result, Outcome expected) {
    assertThat(result.outcome()).as(result.toString()).isEqualTo(expected);
  }
}
