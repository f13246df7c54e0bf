package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.rewrite.Preconditions;
import dev.sqlwright.rewrite.Proposal;
import dev.sqlwright.rewrite.rules.Rewrites;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL has no SUPER, so these statements cannot be among the rules' cases, which are run. */
class SuperNullTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          null-safe-join | SELECT a.id FROM t a JOIN t b ON a.v = b.v OR (a.v IS NULL AND b.v IS NULL)
          or-join        | SELECT a.id FROM t a JOIN t b ON COALESCE(a.w, b.v) = b.v
          not-in         | SELECT a.id FROM t a WHERE a.w NOT IN (SELECT b.w FROM t b WHERE b.id > 5)
          running-totals | SELECT a.id, COUNT(b.v) FROM t a JOIN t b ON b.id <= a.id GROUP BY a.id
          """)
  void theNullOfASuperValueIsNotTakenForThatOfSql(String rule, String sql) {
    assertThat(rulesThatApply("INT", sql)).contains(rule);
    assertThat(rulesThatApply("SUPER", sql)).doesNotContain(rule);
  }

  private static List<String> rulesThatApply(String type, String sql) {
    String table = "CREATE TABLE t (id INT, v " + type + " NOT NULL, w " + type + ")";
    Sqlwright sqlwright =
        Sqlwright.builder()
            .dialect(Dialect.REDSHIFT)
            .catalog(CatalogBuilder.fromDdl(Dialect.REDSHIFT, table))
            .build();
    return Drafts.proposals(Drafts.original(sqlwright, sql), Rewrites.ALL, Preconditions.ENFORCED)
        .stream()
        .filter(Proposal.Apply.class::isInstance)
        .map(Proposal::rule)
        .toList();
  }
}
