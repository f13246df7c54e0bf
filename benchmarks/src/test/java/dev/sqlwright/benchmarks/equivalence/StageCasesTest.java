package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.benchmarks.equivalence.Referee.Ruling;
import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.testkit.ScratchPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the scripts for {@code stages/queries.sql}, where PostgreSQL's own rules decide the rows.
 */
@EnabledIf(ScratchPostgres.EXPECTED)
class StageCasesTest {
  private static final Path FOLDER = Path.of("src/test/resources/stages");

  private static PostgresSession session;
  private static Referee referee;
  private static Sqlwright sqlwright;

  @BeforeAll
  static void load() throws IOException, SQLException {
    session = new PostgresSession();
    referee = new PostgresReferee(session, read("tables.sql") + read("rows.sql"), List.of());
    CatalogBuilder catalog =
        new CatalogBuilder(Dialect.POSTGRES, SearchPath.DEFAULT)
            .addText("schema.sql", read("tables.sql"))
            .addText("sizes.csv", read("sizes.csv"));
    sqlwright = Sqlwright.builder().dialect(Dialect.POSTGRES).catalog(catalog.build()).build();
  }

  @AfterAll
  static void close() throws SQLException {
    session.close();
  }

  private static String read(String file) throws IOException {
    return Files.readString(FOLDER.resolve(file));
  }

  static Stream<String> queries() throws IOException {
    return read("queries.sql").lines().filter(line -> !line.isEmpty() && !line.startsWith("--"));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void theScriptReturnsTheSameRows(String query) {
    Decomposition result = sqlwright.decompose(query);
    assertThat(result.errors()).isEmpty();

    Ruling ruling = referee.compare(query, result.script());
    assertThat(ruling.verdict())
        .as("%s%n%s", result.script(), ruling.reason())
        .isEqualTo(Verdict.SAME_ROWS);
  }

  @Test
  void aCteThatInsertsIsNotDropped() {
    String query = "WITH i AS (INSERT INTO dim SELECT k, g FROM h) SELECT id FROM f WHERE g = 2";

    assertThat(sqlwright.decompose(query).verdict()).startsWith("Refused: this SELECT cannot");
  }

  @Test
  void aSubscriptOfASetTargetKeepsItsColumn() {
    String merge =
        """
        MERGE INTO t USING f ON f.id = t.id
        WHEN MATCHED AND t.id > 1 THEN UPDATE SET a[%s] = 9
        WHEN NOT MATCHED AND EXISTS (SELECT 1 FROM h WHERE h.id = f.id AND h.g = 1)
          THEN INSERT VALUES ((SELECT max(v) FROM h WHERE g = 0))""";

    assertThat(sqlwright.optimize(merge.formatted("1")).stages()).isNotEmpty();
    assertThat(sqlwright.optimize(merge.formatted("f.g + 1")).stages()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "100 / NULLIF(count(f.id), 0)",
        "CASE WHEN count(f.id) > 0 THEN 100 / count(f.id) END"
      })
  void aGuardedDivisionLetsTheFilterThrough(String ratio) {
    String query =
        "SELECT * FROM (SELECT d.k, %s v FROM dim d LEFT JOIN f USING (k) GROUP BY 1) z WHERE k = 1";
    assertThat(sqlwright.decompose(query.formatted(ratio)).script())
        .contains("FROM f\nWHERE k = 1");
  }

  @Test
  void aPlainComparisonBesideADivisionIsPushed() {
    String query =
        "SELECT * FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f USING (k) GROUP BY 1) z WHERE 100 / n > 1 AND k = 1";

    assertThat(sqlwright.decompose(query).script()).contains("FROM f\nWHERE k = 1");
  }

  @Test
  void aLongChainOfDivisionsHoldsTheFilterBack() {
    StringBuilder query =
        new StringBuilder(
            "WITH c0 AS (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f USING (k) GROUP BY 1)");
    for (int i = 1; i <= 60; i++) {
      query.append(", c%d AS (SELECT k, 100 / sum(n) n FROM c%d GROUP BY 1)".formatted(i, i - 1));
    }

    assertThat(sqlwright.decompose(query + " SELECT * FROM c60 WHERE k = 1").stages()).isEmpty();
  }

  @Test
  void aFindingTellsOfTheDivisionThatHoldsAFilterBack() {
    String query =
        "SELECT * FROM (SELECT k, 100 / n v FROM (SELECT k, count(*) n FROM f GROUP BY ROLLUP (k)) r) z WHERE k = 1";
    assertThat(sqlwright.decompose(query).findings())
        .anyMatch(finding -> finding.message().contains("a division or the like"));
  }

  @Test
  void aRedshiftStageIsNotGluedToTheWordBeforeIt() {
    Sqlwright redshift = Sqlwright.builder().dialect(Dialect.REDSHIFT).build();
    assertThat(redshift.decompose("SELECT id FROM\"f\"z WHERE g = 1").script())
        .contains("FROM #sw_f z");
  }

  @Test
  void rowsThatBecomeJsonAreStored() {
    String query =
        """
        WITH c AS (SELECT k, json_agg((id, g)) AS pairs FROM f GROUP BY k)
        SELECT a.pairs FROM c a JOIN c b USING (k)
        """;

    assertThat(sqlwright.decompose(query).stages()).hasSize(1);
  }
}
