package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.benchmarks.equivalence.generator.TargetEngine;
import dev.sqlwright.benchmarks.equivalence.generator.World;
import dev.sqlwright.testkit.ScratchPostgres;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(ScratchPostgres.EXPECTED)
class RandomRewritesTest {
  private static final int STATEMENTS = 600;

  @Test
  void everyFormReturnsTheRowsOfItsStatement() throws SQLException {
    List<String> log = new ArrayList<>();
    RandomRewrites run = new RandomRewrites(log::add, HazardMix.USUAL);
    run.run(0, STATEMENTS);

    assertThat(run.faults).as(String.join("\n", log)).isEmpty();
    assertThat(run.statements.get(Verdict.SAME_ROWS)).isGreaterThan(STATEMENTS * 8 / 10);
    assertThat(run.fired).allSatisfy((rule, count) -> assertThat(count).as(rule).isPositive());
    assertThat(run.forms).containsKeys(Trial.Origin.values());
  }

  /** A referee that never objects would pass the test above. */
  @Test
  void theRefereesObjectToAWrongRewrite() throws SQLException {
    World world = new World(1, TargetEngine.REDSHIFT_ON_DUCKDB);
    try (PostgresSession session = new PostgresSession();
        Referee embedded = new EmbeddedReferee(world.sqlwright, world.rows())) {
      Referee server = new PostgresReferee(session, world.tables() + world.rows(), List.of());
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
          Referee.Ruling ruling = referee.compare(query, wrong);
          assertThat(ruling.verdict()).as(wrong + ": " + ruling).isEqualTo(Verdict.WRONG);
        }
      }
      String delete = "DELETE FROM f WHERE k IS NOT NULL";
      assertThat(server.compare(delete, delete + " AND FALSE").verdict()).isEqualTo(Verdict.WRONG);
      String anyRow = "SELECT k FROM f LIMIT 1";
      assertThat(server.compare(anyRow, "SELECT k FROM f WHERE FALSE").verdict())
          .isEqualTo(Verdict.UNDECIDED);
    }
  }
}
