package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.rewrite.Preconditions;
import dev.sqlwright.rewrite.Proposal;
import dev.sqlwright.rewrite.rules.Rewrites;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NOT (b.w = 1)",
        "NOT (b.w + 1 = 2)",
        "NOT (b.w = 1 AND b.id = 2)",
        "(b.w = 1) IS FALSE",
        "b.w <> 1",
        "b.w NOT IN (1, 2)"
      })
  void anOuterJoinKeepsTheRowsOfWhichASuperEqualityIsFalse(String filter) {
    assertThat(splitOuterJoin("INT", filter)).doesNotContain("NOT EXISTS");
    assertThat(splitOuterJoin("SUPER", filter)).contains("NOT EXISTS");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b.w = 1", "b.w IN (1, 2)", "NOT (b.w::INT = 1)", "NOT (b.w < 1)"})
  void otherTestsOfASuperValueStillDropUnmatchedRows(String filter) {
    assertThat(splitOuterJoin("SUPER", filter)).doesNotContain("NOT EXISTS");
  }

  @Test
  void parsedJsonIsASuperValue() {
    assertThat(splitOuterJoin("VARCHAR", "NOT (JSON_PARSE(b.w) = 1)")).contains("NOT EXISTS");
  }

  @Test
  void aSuperEqualityIsNotCountedBeforeTheOuterJoinThatAddsRowsToCount() {
    String sql = "SELECT a.id, COUNT(b.w = 1) FROM t a LEFT JOIN t b ON b.k = a.id GROUP BY a.id";
    assertThat(steps("INT", sql).map(Drafts::unchecked))
        .anyMatch(text -> text.contains("GROUP BY b.k"));
    assertThat(steps("SUPER", sql).map(Drafts::unchecked))
        .noneMatch(text -> text.contains("GROUP BY b.k"));
  }

  /** The join under UNION ALL, where a NOT EXISTS gives the unmatched rows. */
  private static String splitOuterJoin(String type, String filter) {
    String sql = "SELECT a.id FROM t a LEFT JOIN t b ON b.id = a.id OR b.id = a.k WHERE " + filter;
    return steps(type, sql)
        .filter(step -> step.rule().equals("or-join"))
        .map(Drafts::unchecked)
        .findFirst()
        .orElseThrow();
  }

  private static List<String> rulesThatApply(String type, String sql) {
    return steps(type, sql).map(Proposal::rule).toList();
  }

  private static Stream<Proposal.Apply> steps(String type, String sql) {
    String table = "CREATE TABLE t (id INT, k INT, v " + type + " NOT NULL, w " + type + ")";
    Sqlwright sqlwright =
        Sqlwright.builder()
            .dialect(Dialect.REDSHIFT)
            .catalog(CatalogBuilder.fromDdl(Dialect.REDSHIFT, table))
            .build();
    return Drafts.proposals(Drafts.original(sqlwright, sql), Rewrites.ALL, Preconditions.ENFORCED)
        .stream()
        .filter(Proposal.Apply.class::isInstance)
        .map(Proposal.Apply.class::cast);
  }
}
