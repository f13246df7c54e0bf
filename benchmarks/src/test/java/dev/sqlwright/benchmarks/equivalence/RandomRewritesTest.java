package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.testkit.ScratchPostgres;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(ScratchPostgres.EXPECTED)
class RandomRewritesTest {
  private static final int QUERIES = 600;

  @Test
  void scriptsReturnTheRowsOfTheirQueries() throws SQLException {
    List<String> faults = new ArrayList<>();
    RandomRewrites run = new RandomRewrites(faults::add);
    run.run(0, QUERIES);

    assertThat(run.verdicts).as(String.join("\n", faults)).doesNotContainKey(Verdict.WRONG);
    assertThat(run.verdicts.get(Verdict.SAME_ROWS)).isGreaterThan(QUERIES / 3);
    assertThat(run.techniques).containsKeys(Technique.values());
  }

  /** A referee that never objects would pass the test above. */
  @Test
  void theRefereesObjectToAWrongScript() throws SQLException {
    World world = new World(1, Target.REDSHIFT_ON_DUCKDB);
    String tables = world.tables.ddl.toString() + world.tables.inserts;
    String database = ScratchPostgres.shared().newDatabase();
    try (Referee embedded = new EmbeddedReferee(world);
        Referee server = new PostgresReferee(database, tables, List.of())) {
      for (Referee referee : List.of(embedded, server)) {
        String query = "SELECT k FROM f\nORDER BY 1";
        assertThat(referee.compare(query, query).verdict()).isEqualTo(Verdict.SAME_ROWS);
        for (String wrong :
            List.of(
                "SELECT DISTINCT k FROM f ORDER BY 1",
                "SELECT k FROM f ORDER BY 1 DESC",
                "SELECT k AS j FROM f ORDER BY 1",
                "SELECT CAST(k AS DOUBLE PRECISION) AS k FROM f ORDER BY 1",
                "SELECT k FROM f ORDER BY missing")) {
          assertThat(referee.compare(query, wrong).verdict()).as(wrong).isEqualTo(Verdict.WRONG);
        }
      }
    }
  }
}
