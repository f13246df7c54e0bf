package dev.sqlwright.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Finding;
import dev.sqlwright.api.decompose.Stage;
import dev.sqlwright.api.optimize.Optimization;
import dev.sqlwright.api.optimize.OptimizeOptions;
import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.estimate.Shop;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where {@code optimize} puts stages, and where it must not. */
class StagesTest {
  /** PostgreSQL has no statistics for the CTE, takes each side for one row, and loops. */
  private static final String QUERY =
      """
      WITH spent AS (SELECT buyer_id, year, month, sum(amount) AS total
        FROM sales JOIN days USING (day_id) GROUP BY 1, 2, 3)
      SELECT a.buyer_id FROM spent a JOIN spent b ON a.buyer_id = b.buyer_id
      WHERE a.year = 2000 AND a.month = 1 AND b.year = 2001 AND b.month = 1 AND b.total > a.total""";

  private static final Sqlwright POSTGRES =
      Sqlwright.builder().dialect(Dialect.POSTGRES).catalog(Shop.CATALOG).build();

  /** With no rule, only stages can gain. */
  private static final OptimizeOptions STAGES_ALONE =
      OptimizeOptions.DEFAULT.withDisabledRules(
          Sqlwright.rewriteRules().stream().map(RewriteDoc::name).collect(Collectors.toSet()));

  private static Optimization optimize(String wrapper, OptimizeOptions options) {
    Optimization result = POSTGRES.optimize(Input.of(wrapper.replace("@", QUERY)), options);
    assertThat(result.errors()).isEmpty();
    return result;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@;",
        "CREATE TABLE t AS @;",
        "INSERT INTO products (maker) @;",
        "DELETE FROM products WHERE maker IN (@);",
        "UPDATE products SET maker = 0 FROM (@) q WHERE q.buyer_id = product_id;",
        "MERGE INTO products USING (@) q ON q.buyer_id = product_id WHEN MATCHED THEN DELETE;"
      })
  void stagesComeBefore(String wrapper) {
    Optimization result = optimize(wrapper, STAGES_ALONE);
    assertThat(result.stages())
        .extracting(Stage::select)
        .anyMatch(sql -> sql.contains("sum(amount)"));
    assertThat(result.sql())
        .startsWith("BEGIN ISOLATION LEVEL REPEATABLE READ;")
        .contains("\n" + wrapper.substring(0, wrapper.indexOf('@')))
        .endsWith(wrapper.substring(wrapper.indexOf('@') + 1) + "\n\nCOMMIT;");
    assertThat(result.findings()).extracting(Finding::code).contains("own-transaction");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW v AS @;",
        "CREATE MATERIALIZED VIEW v AS @;",
        "DECLARE c CURSOR WITH HOLD FOR @;",
        "PREPARE p AS @;",
        "DO $$ BEGIN INSERT INTO products (maker) @; END $$;",
        "CREATE PROCEDURE p() AS $$ BEGIN INSERT INTO products (maker) @; END $$ LANGUAGE plpgsql;",
        "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; @; COMMIT;",
        "SET default_transaction_read_only = on; @;",
        "SET default_transaction_read_only = yes; @;",
        "SET SESSION default_transaction_read_only TO 't'; @;",
        "SELECT set_config('default_transaction_read_only', 'on', false); @;",
        "BEGIN; @; COMMIT;",
        "BEGIN ISOLATION LEVEL SERIALIZABLE; SET TRANSACTION ISOLATION LEVEL READ COMMITTED; @;",
        "BEGIN ISOLATION LEVEL SERIALIZABLE; SET transaction_isolation = 'read committed'; @;",
        "BEGIN /* not SERIALIZABLE */ WORK; @; COMMIT;",
        "BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT set_config('transaction_read_only', 'on', true); @;",
        "BEGIN ISOLATION LEVEL SERIALIZABLE; @; PREPARE TRANSACTION 'load';",
        "@ AND a.buyer_id > $1;",
        "@ LIMIT $1;",
        "UPDATE products SET maker = $1 WHERE maker IN (@);",
        "DELETE FROM products WHERE maker IN (@) RETURNING *;"
      })
  void noStageGoesInto(String wrapper) {
    assertThat(optimize(wrapper, STAGES_ALONE).sql()).isEqualTo(wrapper.replace("@", QUERY));
  }

  @Test
  void stagesCanBeSwitchedOff() {
    assertThat(optimize("@", STAGES_ALONE.withStages(false)).isChanged()).isFalse();
  }

  @Test
  void eachStatementOfAScriptHasItsOwnStagesInTheAuthorsTransaction() {
    Optimization result =
        optimize("BEGIN ISOLATION LEVEL SERIALIZABLE;\n@;\n@;\nROLLBACK;", STAGES_ALONE);
    assertThat(result.stages())
        .extracting(Stage::name)
        .hasSizeGreaterThan(1)
        .doesNotHaveDuplicates();
    assertThat(result.sql()).containsOnlyOnce("BEGIN").doesNotContain("COMMIT");
    assertThat(result.findings()).isEmpty();
  }

  @Test
  void theTargetOfAWriteIsNeverReplacedByAStage() {
    assertThat(
            optimize("DELETE FROM sales WHERE amount > 900 AND buyer_id IN (@);", STAGES_ALONE)
                .sql())
        .contains("CREATE TEMP", "DELETE FROM sales WHERE");
  }

  @Test
  void decomposeGivesTheSameVerdict() {
    DecomposeOptions cheapest =
        DecomposeOptions.DEFAULT.withStrategy(DecomposeOptions.Strategy.CHEAPEST);
    assertThat(POSTGRES.decompose(Input.of(QUERY), cheapest).verdict())
        .startsWith("Run the script")
        .isEqualTo(optimize("@", STAGES_ALONE).verdict());
  }
}
