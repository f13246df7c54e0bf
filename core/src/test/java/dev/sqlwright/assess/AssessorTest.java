package dev.sqlwright.assess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.assess.Assessment;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.dialect.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssessorTest {
  private static final Sqlwright SQLWRIGHT = Sqlwright.builder().build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1.0  |                     | SELECT a FROM t WHERE d > 1
          1.0  |                     | SELECT a FROM t, u WHERE tk = uk AND d > 1
          1.0  |                     | SELECT t.a FROM t JOIN u ON t.k = u.k AND u.d > 1
          1.0  |                     | SELECT t.a FROM t WHERE t.k IN (SELECT u.k FROM u WHERE u.d > 1)
          1.0  |                     | SELECT a FROM t WHERE k IN (SELECT k FROM u WHERE d > 1)
          1.0  |                     | SELECT count(*) FROM t WHERE d > 1
          1.0  |                     | SELECT a FROM (SELECT * FROM t) s WHERE d > 1
          1.0  |                     | SELECT k FROM t GROUP BY k HAVING k > 1
          1.0  |                     | WITH x AS (SELECT * FROM spectrum.e) SELECT a FROM t WHERE d > 1
          1.0  |                     | SELECT a FROM next_gen.t WHERE d > 1
          1.0  |                     | SET search_path = s; SELECT a FROM t WHERE d > 1
          1.0  |                     | INSERT INTO r SELECT a FROM t WHERE d > 1
          1.0  |                     | CREATE TABLE r AS SELECT a FROM t WHERE d > 1
          1.0  |                     | UNLOAD ('SELECT a FROM t WHERE d > 1') TO 's3://b/p' IAM_ROLE default
          0.85 | select-star         | SELECT * FROM t WHERE d > 1
          0.9  | external-schema     | SELECT a FROM sales_spectrum.t WHERE d > 1
          0.95 | self-join           | SELECT a.x FROM t a JOIN t b ON a.k = b.parent WHERE a.d > 1
          0.95 | set-operation       | SELECT a FROM t WHERE d > 1 UNION SELECT a FROM t WHERE d < 0
          0.9  | super-json          | SELECT json_extract_path_text(p, 'x') FROM t WHERE d > 1
          0.9  | super-json          | SELECT t.p.x FROM t WHERE t.d > 1
          0.75 | super-json          | SELECT t.a FROM t WHERE t.p.x[0] = 1
          0.65 | super-json          | SELECT i FROM orders o, o.items i WHERE o.d > 1
          0.9  | correlated-subquery | SELECT t.a FROM t WHERE EXISTS (SELECT * FROM u WHERE u.k = t.k)
          0.75 | correlated-subquery | SELECT (SELECT max(u.d) FROM u WHERE u.d < t.d) FROM t WHERE t.a = 1
          0.95 | deep-nesting        | SELECT a FROM (SELECT a FROM (SELECT a FROM (SELECT a FROM t) x) y) z WHERE a > 1
          0.35 | no-filters          | SELECT a FROM t
          0.35 | no-filters          | SELECT a FROM t WHERE 1 = 1
          0.6  | no-filters          | SELECT t.a FROM t, u WHERE t.k = u.k
          0.6  | no-filters          | SELECT t.a FROM t JOIN u ON t.k = u.k
          0.65 | blocked-filters     | SELECT a FROM (SELECT a FROM t LIMIT 5) s WHERE a > 1
          0    | no-tables           | SELECT 1
          0    | not-a-query         | DELETE FROM t WHERE d > 1
          0    | not-a-query         | UPDATE t SET a = 1 WHERE d > 1
          0    | no-tables           | INSERT INTO t VALUES (1, 2)
          0    | not-a-query         | CREATE VIEW v AS SELECT a FROM t WHERE d > 1
          0    | not-a-query         | VACUUM t
          0    | unparseable         | SELECT FROM WHERE (
          0    | recursive-cte       | WITH RECURSIVE r (n) AS (SELECT a FROM t UNION ALL SELECT n + 1 FROM r) SELECT n FROM r
          """)
  void deductsForWhatHindersThePlanner(double likelihood, String signal, String sql) {
    Assessment assessment = SQLWRIGHT.assess(sql);

    assertThat(assessment.signals())
        .extracting(Assessment.Signal::name)
        .isEqualTo(signal == null ? List.of() : List.of(signal));
    assertThat(assessment.likelihood()).isEqualTo(likelihood);
  }

  @ParameterizedTest
  @CsvSource({
    "0.70,HIGH",
    "0.69,MODERATE",
    "0.40,MODERATE",
    "0.39,LOW",
    "0.06,LOW",
    "0.05,UNLIKELY"
  })
  void bandsMeetAtTheirBounds(double likelihood, Assessment.Band band) {
    assertThat(Assessment.Band.of(likelihood)).isEqualTo(band);
  }

  @Test
  void theCatalogDoesNotChangeTheNumber() {
    Catalog catalog =
        CatalogBuilder.fromDdl(
            Dialect.REDSHIFT,
            "CREATE TABLE t (a int); CREATE VIEW v AS SELECT a FROM t WHERE a > 1;");

    assertThat(Sqlwright.builder().catalog(catalog).build().assess("SELECT * FROM v"))
        .isEqualTo(SQLWRIGHT.assess("SELECT * FROM v"));
  }

  @Test
  void aSecondQueryIsNotDroppedSilently() {
    assertThat(SQLWRIGHT.assess("SELECT a FROM t WHERE d > 1;\nSELECT b FROM u").errors())
        .extracting(Problem::line)
        .containsExactly(2);
  }
}
