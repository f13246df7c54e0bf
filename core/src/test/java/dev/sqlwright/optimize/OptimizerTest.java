package dev.sqlwright.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.Finding;
import dev.sqlwright.api.optimize.AppliedRewrite;
import dev.sqlwright.api.optimize.Optimization;
import dev.sqlwright.api.optimize.OptimizeOptions;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.config.Dependency;
import dev.sqlwright.config.Settings;
import dev.sqlwright.config.UniqueKey;
import dev.sqlwright.dialect.Dialect;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code optimize} takes and gives. The rules have case files of their own. */
class OptimizerTest {
  private static final String OR_JOIN =
      "SELECT l.id, c.name FROM leads l JOIN customers c ON c.email = l.email OR c.phone = l.phone WHERE c.name <> 'x'";
  private static final String LOOK_UP =
      "SELECT l.id, l.email FROM leads l LEFT JOIN customers c ON c.id = l.id";

  private static Sqlwright on(Dialect dialect) {
    return on(dialect, Settings.DEFAULT);
  }

  private static Sqlwright on(Dialect dialect, Settings settings) {
    CatalogBuilder files = new CatalogBuilder(dialect, SearchPath.DEFAULT);
    files.addText(
        "schema.sql",
        """
        CREATE TABLE leads (id INT NOT NULL, email VARCHAR(60), phone VARCHAR(20));
        CREATE TABLE customers (id INT NOT NULL, name VARCHAR(40), email VARCHAR(60), phone VARCHAR(20));
        CREATE VIEW matches AS SELECT l.id, name FROM leads l JOIN customers c ON c.email = l.email OR c.phone = l.phone;
        """);
    files.addText(
        "tables.csv", "schema,table,tbl_rows\npublic,leads,200000\npublic,customers,50000000\n");
    files.addText(
        "columns.csv",
        """
        schemaname,tablename,attname,n_distinct
        public,customers,id,-1
        public,customers,email,-1
        public,customers,phone,-1
        """);
    return Sqlwright.builder().dialect(dialect).catalog(files.build()).settings(settings).build();
  }

  private static List<String> rules(Optimization result) {
    return result.rewrites().stream().map(AppliedRewrite::rule).toList();
  }

  @Test
  void aNameThatKeepsTheRulesAwayIsPointedOut() {
    String sql = OR_JOIN + " AND l.id > (SELECT MAX(%s) FROM loaded)";
    Optimization result = on(Dialect.REDSHIFT).optimize(sql.formatted("name"));
    assertThat(result.isChanged()).isFalse();
    assertThat(result.findings())
        .anyMatch(
            finding ->
                finding.code().equals("uncertain-name") && finding.message().contains("name"));
    assertThat(rules(on(Dialect.REDSHIFT).optimize(sql.formatted("loaded.id"))))
        .contains("or-join");
  }

  @Test
  void aLateralSubqueryOverAnUnknownTableMayReadItsNeighbours() {
    String sql =
        OR_JOIN.replace(
            " WHERE",
            " CROSS JOIN LATERAL (SELECT MAX(x.n) AS n FROM loaded x WHERE x.n = %s) m WHERE");
    assertThat(on(Dialect.POSTGRES).optimize(sql.formatted("phone_prefix || name")).isChanged())
        .isFalse();
    assertThat(rules(on(Dialect.POSTGRES).optimize(sql.formatted("1")))).contains("or-join");
  }

  @Test
  void aLikeBesideAPercentParameterDoublesItsWildcards() {
    String sql = "SELECT COUNT(*) FROM leads WHERE email ~ 'smith' AND id <> ";
    assertThat(on(Dialect.REDSHIFT).optimize(sql + "1").sql()).contains("LIKE '%smith%'");
    assertThat(on(Dialect.REDSHIFT).optimize(sql + "%s").sql()).contains("LIKE '%%smith%%'");
    assertThat(on(Dialect.REDSHIFT).optimize(sql + "%(id)s").sql()).contains("LIKE '%%smith%%'");
    assertThat(on(Dialect.REDSHIFT).optimize(sql + "1; SELECT %s").sql())
        .contains("LIKE '%%smith%%'");
  }

  @Test
  void aNullSafeJoinKeepsItsOuterJoinMark() {
    String sql =
        "SELECT l.id, c.name FROM leads l, customers c WHERE l.email IS NOT DISTINCT FROM c.email";
    assertThat(rules(on(Dialect.REDSHIFT).optimize(sql))).contains("null-safe-join");
    assertThat(on(Dialect.REDSHIFT).optimize(sql + "(+)").sql()).contains("c.email(+)");
  }

  @Test
  void nestedDataOfAnExternalTableStaysOutOfSubqueries() {
    String sql =
        "CREATE EXTERNAL TABLE lake.people (email VARCHAR(60), phone VARCHAR(20), name STRUCT<given:VARCHAR(20)>) STORED AS PARQUET LOCATION 's3://lake/people';"
            + " SELECT %s FROM lake.people p JOIN customers c ON c.email = p.email OR c.phone = p.phone";
    assertThat(rules(on(Dialect.REDSHIFT).optimize(sql.formatted("p.email")))).contains("or-join");
    assertThat(rules(on(Dialect.REDSHIFT).optimize(sql.formatted("p.name.given"))))
        .doesNotContain("or-join");
  }

  @Test
  void noLimitIsWrittenThatRedshiftRejects() {
    CatalogBuilder files =
        new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
            .addText(
                "schema.sql",
                "CREATE TABLE hits (id BIGINT, page INT); CREATE TABLE pages (id INT, title VARCHAR(900));")
            .addText(
                "tables.csv",
                "schema,table,tbl_rows\npublic,hits,900000000000\npublic,pages,5000000000\n");
    Sqlwright huge = Sqlwright.builder().dialect(Dialect.REDSHIFT).catalog(files.build()).build();
    String sql =
        "SELECT h.id, p.title FROM hits h LEFT JOIN pages p ON p.id = h.page ORDER BY h.id LIMIT 2147483647";
    assertThat(rules(huge.optimize(sql))).contains("top-n-first");
    assertThat(rules(huge.optimize(sql + " OFFSET 10"))).doesNotContain("top-n-first");
  }

  @Test
  void aQueryThatNothingHelpsComesBackByteForByte() {
    String sql = "-- mine\r\nselect  id\r\nfrom leads -- all of them";
    Optimization result = on(Dialect.REDSHIFT).optimize(sql);
    assertThat(result.sql()).isEqualTo(sql);
    assertThat(result.script()).startsWith("-- Verdict: Run the original").contains(sql);
    assertThat(result.isChanged()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s;",
        "CREATE VIEW v AS %s;",
        "CREATE TABLE t AS %s;",
        "INSERT INTO leads (id, email) %s;",
        "BEGIN; DECLARE rows CURSOR FOR %s; FETCH 10 FROM rows; COMMIT;",
        "DELETE FROM leads WHERE id IN (SELECT id FROM (%s) m);",
        "UPDATE leads SET email = m.name FROM (%s) m WHERE m.id = leads.id;",
        "MERGE INTO leads USING (%s) m ON m.id = leads.id WHEN MATCHED THEN UPDATE SET email = m.name WHEN NOT MATCHED THEN INSERT (id) VALUES (m.id);",
        "CREATE PROCEDURE p() AS $$ BEGIN DELETE FROM leads WHERE id = 0; INSERT INTO leads (id, email) %s; END; $$ LANGUAGE plpgsql;"
      })
  void takesTheQueryInside(String wrapper) {
    for (Dialect dialect : List.of(Dialect.REDSHIFT, Dialect.POSTGRES)) {
      Optimization result =
          on(dialect)
              .optimize(
                  Input.of(wrapper.formatted(OR_JOIN)), OptimizeOptions.DEFAULT.withStages(false));
      assertThat(result.errors()).isEmpty();
      assertThat(rules(result)).contains("or-join");
      assertThat(result.sql())
          .startsWith(wrapper.substring(0, wrapper.indexOf("%s")))
          .endsWith(wrapper.substring(wrapper.indexOf("%s") + 2))
          .contains("UNION ALL");
    }
  }

  @Test
  void aVariableIsNotTakenForTheColumnOfItsName() {
    String procedure =
        "CREATE PROCEDURE p(%s VARCHAR) AS $$ BEGIN INSERT INTO leads (id, email) %s; END; $$ LANGUAGE plpgsql;";
    String query = OR_JOIN + " AND l.email <> name";
    Sqlwright redshift = on(Dialect.REDSHIFT);
    assertThat(rules(redshift.optimize(procedure.formatted("other", query)))).contains("or-join");
    assertThat(redshift.optimize(procedure.formatted("name", query)).isChanged()).isFalse();
  }

  @Test
  void aVariableIsNotCopiedToWhereAColumnHasItsName() {
    String procedure =
        """
        CREATE PROCEDURE p(%1$s VARCHAR) AS $$ BEGIN INSERT INTO leads (id)
        SELECT l.id FROM leads l WHERE l.email = %1$s EXCEPT SELECT c.id FROM customers c;
        END; $$ LANGUAGE plpgsql;
        """;
    assertThat(rules(on(Dialect.POSTGRES).optimize(procedure.formatted("wanted"))))
        .contains("narrow-set-operation");
    Optimization result = on(Dialect.POSTGRES).optimize(procedure.formatted("name"));
    assertThat(result.isChanged()).isFalse();
    assertThat(result.findings()).noneMatch(finding -> finding.message().contains("our own check"));
  }

  @Test
  void aViewThatRedshiftRefreshesIncrementallyIsLeftAlone() {
    String view = "CREATE MATERIALIZED VIEW v AS " + OR_JOIN;
    assertThat(rules(on(Dialect.POSTGRES).optimize(view))).contains("or-join");
    assertThat(on(Dialect.REDSHIFT).optimize(view).isChanged()).isFalse();
    String outer = view.replace("JOIN", "LEFT JOIN").replace("WHERE", "AND");
    assertThat(rules(on(Dialect.REDSHIFT).optimize(outer))).contains("or-join");
  }

  @Test
  void aViewThatTakesWritesStillDoes() {
    String view =
        "CREATE VIEW v AS SELECT %s l.id FROM leads l WHERE (SELECT COUNT(*) FROM customers c WHERE c.email = l.email) > 1";
    Sqlwright postgres = on(Dialect.POSTGRES);
    assertThat(rules(postgres.optimize(view.formatted("DISTINCT")))).contains("group-subquery");
    assertThat(postgres.optimize(view.formatted("") + " WITH CHECK OPTION").isChanged()).isFalse();
  }

  @Test
  void noNewAliasHasTheNameOfARedshiftVariable() {
    String procedure =
        "CREATE PROCEDURE p() AS $$ DECLARE %s INT; BEGIN INSERT INTO leads (id, email) "
            + OR_JOIN.replace("c.name FROM", "c.id FROM")
            + "; END; $$ LANGUAGE plpgsql;";
    assertThat(on(Dialect.REDSHIFT).optimize(procedure.formatted("other")).sql()).contains("AS id");
    assertThat(on(Dialect.REDSHIFT).optimize(procedure.formatted("id")).isChanged()).isFalse();
    assertThat(on(Dialect.POSTGRES).optimize(procedure.formatted("id")).sql()).contains("AS id");
  }

  @Test
  void aVariableCapturesNoNameOfAView() {
    String script =
        "CREATE PROCEDURE p(%s VARCHAR) AS $$ BEGIN INSERT INTO leads (id, email) SELECT * FROM matches; END; $$ LANGUAGE plpgsql;";
    Sqlwright redshift = on(Dialect.REDSHIFT);
    assertThat(rules(redshift.optimize(script.formatted("other")))).contains("expand-view");
    assertThat(redshift.optimize(script.formatted("name")).isChanged()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      c.name <> '$$'  | DO $$ BEGIN %s; END $$                            | dollar quotes
      name <> 'x'     | DO $$ DECLARE name TEXT; BEGIN %s; END $$         | a variable
      name <> 'x'     | DO $$ DECLARE c RECORD; BEGIN %s; END $$          | a variable
      name <> 'x'     | DO $$ <<c>> DECLARE email TEXT; BEGIN %s; END $$  | a variable
      found > 0       | DO $$ BEGIN %s; END $$                            | a variable
      new.found > 0   | CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s; END $$             | a variable
      name <> 'x'     | CREATE FUNCTION f() RETURNS TABLE (name TEXT) LANGUAGE plpgsql AS $$ BEGIN %s; END $$   | a variable
      name <> 'x'     | CREATE PROCEDURE c(email TEXT) LANGUAGE plpgsql AS $$ BEGIN %s; END $$                  | a variable
      """)
  void aViewStaysWhereItsTextWouldMeanSomethingElseInARoutine(
      String filter, String routine, String reason) {
    String script =
        "CREATE VIEW v AS SELECT l.id FROM leads l JOIN customers c ON c.email = l.email OR c.phone = l.phone, (SELECT 1 AS found) new WHERE "
            + filter
            + ";\n";
    String insert = "INSERT INTO leads (id) SELECT id FROM v";
    assertThat(rules(on(Dialect.POSTGRES).optimize(script + insert))).contains("expand-view");
    Optimization result = on(Dialect.POSTGRES).optimize(script + routine.formatted(insert));
    assertThat(result.errors()).isEmpty();
    assertThat(rules(result)).doesNotContain("expand-view");
    assertThat(result.findings()).anyMatch(finding -> finding.message().contains(reason));
  }

  @ParameterizedTest
  @ValueSource(strings = {"PERFORM %s", "n := %s", "IF EXISTS (SELECT %s) THEN NULL; END IF"})
  void noWithGoesBeforeAProceduresExpression(String statement) {
    String body =
        "(SELECT COUNT(*) FROM customers c WHERE c.email = l.email) FROM leads l GROUP BY l.email";
    Optimization result =
        on(Dialect.POSTGRES)
            .optimize("DO $$ DECLARE n INT; BEGIN " + statement.formatted(body) + "; END $$");
    assertThat(result.errors()).isEmpty();
    assertThat(result.findings()).noneMatch(finding -> finding.message().contains("our own check"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CURRENT_DATE > 'today'            | false
      'now'::timestamp IS NOT NULL      | false
      'now'::text::date IS NOT NULL     | true
      c.name <> 'today'                 | true
      """)
  void aViewThatFixedTheClockWhenItWasMadeStays(String filter, boolean expanded) {
    String script = "CREATE VIEW v AS " + OR_JOIN + " AND " + filter + "; SELECT * FROM v";
    assertThat(rules(on(Dialect.POSTGRES).optimize(script)).contains("expand-view"))
        .isEqualTo(expanded);
  }

  @Test
  void theVariablesOfOneRoutineDoNotHinderAnother() {
    String block =
        "DO $$ DECLARE %s RECORD; BEGIN INSERT INTO leads (id, email) SELECT * FROM matches; END $$;\n";
    assertThat(
            on(Dialect.POSTGRES)
                .optimize(block.formatted("c") + block.formatted("other"))
                .rewrites())
        .extracting(AppliedRewrite::line)
        .containsOnly(2);
  }

  @Test
  void aColumnNamedByAStarKeepsItsName() {
    String sql =
        OR_JOIN.replace(
            "c.name FROM",
            "(SELECT * FROM (SELECT MAX(id) AS top FROM leads) m WHERE top > c.id) FROM");
    assertThat(on(Dialect.POSTGRES).optimize(sql).isChanged()).isFalse();
    assertThat(
            on(Dialect.POSTGRES)
                .optimize(sql.replace("c.id) FROM", "c.id) AS top FROM"))
                .isChanged())
        .isTrue();
  }

  @Test
  void anIntoBetweenFromAndWhereIsKept() {
    String body = OR_JOIN.replace(" WHERE", " INTO first WHERE");
    String sql = "DO $$ DECLARE first RECORD; BEGIN " + body + "; END; $$";
    Optimization result = on(Dialect.POSTGRES).optimize(sql);
    assertThat(result.errors()).isEmpty();
    assertThat(result.sql()).contains("INTO first");
  }

  @Test
  void aSelectIntoVariablesIsNotSplitByItsNullKeys() {
    CatalogBuilder files =
        new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
            .addText(
                "schema.sql",
                "CREATE TABLE a (id INT, k INT) DISTKEY (k); CREATE TABLE b (id INT, k INT) DISTKEY (k);")
            .addText(
                "tables.csv", "schema,table,tbl_rows\npublic,a,500000000\npublic,b,900000000\n");
    Dependency promise =
        new Dependency(
            List.of(TableName.parse("public.a"), TableName.parse("public.b")),
            List.of("id"),
            List.of("k"));
    Sqlwright redshift =
        Sqlwright.builder()
            .dialect(Dialect.REDSHIFT)
            .catalog(files.build())
            .settings(Settings.DEFAULT.withDependencies(List.of(promise)))
            .build();
    String query = "SELECT a.id %s FROM a JOIN b ON a.id = b.id";
    String procedure =
        "CREATE PROCEDURE p() AS $$ DECLARE n INT; BEGIN %s; END; $$ LANGUAGE plpgsql;";
    assertThat(redshift.optimize(query.formatted("")).sql()).contains("UNION ALL");
    assertThat(redshift.optimize(procedure.formatted(query.formatted("INTO n"))).isChanged())
        .isFalse();
  }

  @Test
  void qualifyFollowsNoTableWithoutAnAlias() {
    String sql =
        "SELECT email, ROW_NUMBER() OVER (ORDER BY email) AS n FROM leads"
            + " LEFT JOIN (SELECT DISTINCT name FROM customers) c ON c.name = email QUALIFY n = 1";
    assertThat(on(Dialect.REDSHIFT).optimize(sql).sql())
        .containsPattern("leads\\s+WHERE TRUE\\s+QUALIFY");
  }

  @Test
  void quotesWhatItWritesIntoAnUnload() {
    Optimization result =
        on(Dialect.REDSHIFT)
            .optimize(
                "UNLOAD ('" + OR_JOIN.replace("'", "''") + "') TO 's3://b/k' IAM_ROLE default");
    assertThat(result.sql())
        .contains("UNION ALL", "c.name <> ''x''")
        .doesNotContain("<> 'x'")
        .endsWith("') TO 's3://b/k' IAM_ROLE default");
  }

  @Test
  void rewritesEachStatementOfAProcedureAndOfABlock() {
    String insert = "INSERT INTO leads (id, email) " + OR_JOIN + ";\n";
    Optimization result =
        on(Dialect.POSTGRES)
            .optimize("SELECT 1;\nDO $$ BEGIN\n" + insert + insert + "END $$;\nSELECT 2;");
    assertThat(result.errors()).isEmpty();
    assertThat(result.rewrites())
        .filteredOn(step -> step.rule().equals("or-join"))
        .extracting(AppliedRewrite::line)
        .containsExactly(3, 4);
  }

  @Test
  void knowsTheTempTablesOfAScript() {
    Optimization result =
        on(Dialect.REDSHIFT)
            .optimize(
                "CREATE TEMP TABLE mine AS SELECT * FROM leads;\n"
                    + OR_JOIN.replace("leads", "mine")
                    + ";");
    assertThat(result.rewrites().get(0).line()).isEqualTo(2);
    assertThat(result.verdict()).doesNotContain("lacks table sizes");
  }

  @Test
  void aBadStatementCostsOnlyItself() {
    Optimization result = on(Dialect.REDSHIFT).optimize("SELECT FROM WHERE;\n" + OR_JOIN + ";");
    assertThat(result.errors()).extracting(Problem::line).containsExactly(1);
    assertThat(result.sql()).startsWith("SELECT FROM WHERE;\n").contains("UNION ALL");
  }

  @Test
  void keepsCommentsAndStringsThatSpanLines() {
    Optimization result =
        on(Dialect.POSTGRES)
            .optimize(
                OR_JOIN.replace(" JOIN", " -- the people we know\n  JOIN").replace("'x'", "'x\ny'")
                    + " /* the end */");
    assertThat(result.sql())
        .contains("UNION ALL", "-- the people we know\n", "/* the end */", "'x\ny'")
        .doesNotContain("'x\n ");
  }

  @Test
  void leavesAQueryAloneSoonerThanRepeatAnAnonymousParameter() {
    Optimization result = on(Dialect.POSTGRES).optimize(OR_JOIN.replace("'x'", "%s"));
    assertThat(result.isChanged()).isFalse();
    assertThat(result.script().split("%s", -1)).hasSize(2);
    assertThat(result.findings())
        .extracting(Finding::message)
        .anyMatch(message -> message.contains("parameter"));
  }

  @Test
  void saysWhatADeclaredKeyWouldGainAndThenUsesIt() {
    assertThat(on(Dialect.REDSHIFT).optimize(LOOK_UP).findings())
        .filteredOn(finding -> finding.code().equals("declare-unique"))
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .endsWith("GROUP BY id HAVING COUNT(*) > 1");
    Settings promised =
        Settings.DEFAULT.withUniqueKeys(
            List.of(new UniqueKey(TableName.of("customers"), List.of("id"))));
    assertThat(on(Dialect.REDSHIFT, promised).optimize(LOOK_UP).sql())
        .isEqualTo("SELECT l.id, l.email FROM leads l");
  }

  @Test
  void leavesOutTheRulesThatItIsToldTo() {
    assertThat(
            rules(
                on(Dialect.POSTGRES)
                    .optimize(
                        Input.of(OR_JOIN),
                        OptimizeOptions.DEFAULT.withDisabledRules(Set.of("or-join")))))
        .doesNotContain("or-join");
  }

  @Test
  void refusesOtherDialects() {
    assertThat(on(Dialect.BIGQUERY).optimize("SELECT 1").errors())
        .singleElement()
        .extracting(Problem::message)
        .asString()
        .contains("not for BigQuery");
  }
}
