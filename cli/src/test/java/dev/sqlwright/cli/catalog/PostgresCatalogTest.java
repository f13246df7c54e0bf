package dev.sqlwright.cli.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sqlwright.cli.Cli;
import dev.sqlwright.testkit.ScratchPostgres;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/** Catalogs of PostgreSQL itself, which has none of Redshift's system views. */
@EnabledIf(ScratchPostgres.EXPECTED)
class PostgresCatalogTest {
  private static final String PRIVATE = "ann@private.example";

  @TempDir Path folder;

  private final ScratchPostgres server = ScratchPostgres.shared();
  private String database;
  private List<String> live;

  @BeforeEach
  void createDatabase() throws Exception {
    database = server.newDatabase();
    live = List.of("--url", server.url(database));
    server.execute(
        database,
        """
        CREATE TABLE visits (id int PRIMARY KEY, kind int, "e,mail" text, tags int[]);
        INSERT INTO visits SELECT i, i % 10, 'PRIVATE', ARRAY[i % 3] FROM generate_series(1, 5000) i;
        CREATE INDEX ON visits (kind, "e,mail") INCLUDE (id);
        CREATE INDEX ON visits (lower("e,mail"));
        CREATE MATERIALIZED VIEW kinds AS SELECT DISTINCT kind FROM visits;
        CREATE TABLE days (n int, day int) PARTITION BY RANGE (day);
        CREATE TABLE early PARTITION OF days FOR VALUES FROM (0) TO (100);
        CREATE TABLE late PARTITION OF days DEFAULT;
        INSERT INTO days SELECT i, i FROM generate_series(1, 300) i;
        CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE);
        CREATE TABLE parent (id int PRIMARY KEY);
        CREATE TABLE child () INHERITS (parent);
        CREATE SCHEMA other;
        CREATE TABLE other.visits AS SELECT 1 AS n;
        ANALYZE visits, kinds, days, other.visits;
        CREATE TABLE fresh (id int)"""
            .replace("PRIVATE", PRIVATE));
  }

  private Cli.Run run(List<String> options, String... words) {
    Cli.Run run =
        Cli.in(folder)
            .run(
                Stream.of(List.of(words), options, List.of("--dialect", "postgres"))
                    .flatMap(List::stream)
                    .toArray(String[]::new));
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out() + run.err()).doesNotContain(PRIVATE, "cannot read", ", row ");
    return run;
  }

  private JsonNode show(String table, List<String> options) {
    return run(options, "catalog", "show", "--json", table).json().path("tables").path(0);
  }

  private void assertDescribed(List<String> options) {
    JsonNode visits = show("visits", options);
    assertThat(visits.path("rows").asLong()).isEqualTo(5000);
    assertThat(visits.path("sizeMb").asDouble()).isBetween(0.1, 1.0);
    assertThat(visits.path("primaryKey")).hasToString("[\"id\"]");
    assertThat(visits.path("columnsComplete").asBoolean()).isTrue();
    assertThat(visits.path("columns").path(1).path("distinctValues").asInt()).isEqualTo(10);
    assertThat(show("kinds", options).path("rows").asLong()).isEqualTo(10);
    JsonNode days = show("days", options);
    assertThat(days.path("rows").asLong()).isEqualTo(300);
    assertThat(days.path("partitionColumns")).hasToString("[\"day\"]");
    assertThat(show("deferred", options).path("primaryKey")).isEmpty();
    JsonNode parent = show("parent", options);
    assertThat(parent.path("primaryKey")).isEmpty();
    assertThat(List.of(parent, show("child", options)))
        .allMatch(table -> table.path("properties").has("uses_inheritance"));
    assertThat(days.path("properties").has("uses_inheritance")).isFalse();
    assertThat(show("fresh", options).path("rows").isNumber()).isFalse();
  }

  @Test
  void aUrlGivesSizesKeysAndStatistics() {
    assertDescribed(live);
    assertThat(run(live, "decompose", "SELECT id FROM visits WHERE kind = 1").out())
        .doesNotContain("Verdict: Unknown");
  }

  @Test
  void aRepositoryHoldsThemAndNoValue() {
    run(live, "catalog", "build", "repo.sqlite", "--only", database);
    assertDescribed(List.of("--catalog", "repo.sqlite"));
    run(live, "catalog", "show", "visits", "--catalog", "through.sqlite", "--write-through");
    for (String file : List.of("repo.sqlite", "through.sqlite")) {
      assertThat(folder.resolve(file))
          .content(ISO_8859_1)
          .contains("kind\ne,mail")
          .doesNotContain(PRIVATE, "visits_lower_idx");
    }
  }

  @Test
  void soDoTheExports() throws Exception {
    List<String> options = new ArrayList<>();
    try (Connection connection = server.connect(database)) {
      for (JsonNode export : run(List.of(), "catalog", "sql", "--json").json().path("queries")) {
        String file = export.path("name").asText() + ".csv";
        String query = export.path("sql").asText().replace(";", "");
        try (OutputStream out = Files.newOutputStream(folder.resolve(file))) {
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY (" + query + ") TO STDOUT CSV HEADER", out);
        }
        assertThat(folder.resolve(file)).content().doesNotContain(PRIVATE);
        options.addAll(List.of("--catalog", file));
      }
    }
    assertDescribed(options);
  }

  @Test
  void aBrokenListOfValuesIsReportedWithoutThem() throws Exception {
    Files.writeString(
        folder.resolve("stats.csv"),
        "schemaname,tablename,attname,n_distinct,most_common_vals\npublic,t,c,2,{" + PRIVATE);
    assertThat(Cli.in(folder).run("catalog", "show", "--catalog", "stats.csv").err())
        .contains("most_common_vals is not a whole list")
        .doesNotContain(PRIVATE);
  }
}
