package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.rewrite.Draft;
import dev.sqlwright.rewrite.Preconditions;
import dev.sqlwright.rewrite.Proposal;
import dev.sqlwright.rewrite.rules.subquery.MergeSubquery;
import dev.sqlwright.sql.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Syntax and limits that PostgreSQL lacks, so that the rules' cases cannot run them. */
class RedshiftFormsTest {
  private static final String JOINED =
      """
      (SELECT 1 AS one, e.id, e.doc AS stored, e.raw::SUPER AS parsed
      FROM events e JOIN users u ON u.id = e.id) s""";

  private static final Sqlwright REDSHIFT =
      Sqlwright.builder()
          .dialect(Dialect.REDSHIFT)
          .catalog(
              new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
                  .addText(
                      "schema.sql",
                      """
                      CREATE TABLE events (id INT, doc SUPER, raw VARCHAR(99));
                      CREATE TABLE users (id INT, name VARCHAR(9), age INT);
                      """)
                  .build())
          .build();

  /** The text that merge-subquery gives, or its reason not to. */
  private static String merged(String sql) {
    Draft draft = Drafts.original(REDSHIFT, sql.formatted(JOINED));
    if (draft == null) {
      return "left alone";
    }
    Proposal proposal =
        Drafts.proposals(draft, List.of(new MergeSubquery()), Preconditions.ENFORCED).get(0);
    if (proposal instanceof Proposal.Refused refused) {
      return refused.reason();
    }
    try {
      return draft.after((Proposal.Apply) proposal).source().text();
    } catch (Refusal refusal) {
      return refusal.reason();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT *, 2 AS two EXCLUDE (stored) FROM %s",
        "SELECT DISTINCT s.stored, s.id EXCLUDE stored FROM %s",
        "SELECT DISTINCT t.*, s.* EXCLUDE id FROM users t, %s",
        "SELECT DISTINCT t.* EXCLUDE stored FROM users t, %s",
        "SELECT DISTINCT s.id, s.* EXCLUDE id FROM %s",
        "SELECT DISTINCT s.id::BIGINT, s.* EXCLUDE id FROM %s",
        "SELECT DISTINCT 5 AS raw FROM %s WHERE s.id IN (SELECT id FROM users WHERE age < raw)"
      })
  void namesThatTheTreeDoesNotHoldAsWrittenKeepTheRulesAway(String sql) {
    assertThat(merged(sql)).isEqualTo("left alone");
  }

  @Test
  void theExcludeOfAStarGoesWithIt() {
    assertThat(merged("SELECT DISTINCT * EXCLUDE (one, stored, parsed) FROM %s"))
        .startsWith("SELECT DISTINCT e.id\nFROM events e");
    assertThat(merged("SELECT DISTINCT 2 AS two, * EXCLUDE (one, stored, parsed) FROM %s"))
        .startsWith("SELECT DISTINCT 2 AS two, e.id\nFROM events e");
  }

  @ParameterizedTest
  @ValueSource(strings = {"k", "1"})
  void noScalarSubqueryComesToBeAGroupingKey(String key) {
    String sql =
        """
        SELECT k, COUNT(*) FROM (
          SELECT e.id + (SELECT MAX(age) FROM users) AS k FROM events e JOIN users u ON u.id = e.id
        ) s GROUP BY\s""";
    assertThat(merged(sql + key)).contains("group by a scalar subquery");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT RANK() OVER (ORDER BY id, %s) FROM %%s",
        "SELECT RANK() OVER (ORDER BY %s + 1, COUNT(*)) FROM %%s GROUP BY one, id"
      })
  void noWindowComesToBeSortedByAConstant(String sql) {
    assertThat(merged(sql.formatted("one"))).contains("sort a window by a constant");
    assertThat(merged(sql.formatted("id"))).contains("OVER (ORDER BY e.id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GROUP BY age + 1, id", "ORDER BY -age, id LIMIT 1"})
  void aKeyThatIsComputedFromTheAliasOfAConstantStays(String clause) {
    assertThat(merged("SELECT 5 AS age, id FROM %s " + clause)).contains("we do not move");
  }

  @Test
  void onlyAPathIsUnnested() {
    String sql = "SELECT DISTINCT (SELECT COUNT(*) FROM s.%s x) AS n FROM %%s";
    assertThat(merged(sql.formatted("stored"))).contains("FROM e.doc x");
    assertThat(merged(sql.formatted("parsed"))).contains("where we cannot rename it");
  }

  @Test
  void aMergedTableDoesNotHideTheColumnAtTheStartOfAPath() {
    assertThat(
            merged(
                """
                SELECT DISTINCT doc.name FROM events e
                JOIN (SELECT u.id FROM users u JOIN users doc ON doc.id = u.age) s ON s.id = e.id"""))
        .startsWith("SELECT DISTINCT e.doc.name");
  }
}
