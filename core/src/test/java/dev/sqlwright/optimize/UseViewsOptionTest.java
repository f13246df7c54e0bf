package dev.sqlwright.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.Finding;
import dev.sqlwright.api.optimize.AppliedRewrite;
import dev.sqlwright.api.optimize.Optimization;
import dev.sqlwright.api.optimize.OptimizeOptions;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.config.ClusterSettings;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Dialect;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UseViewsOptionTest {
  private static final String CATALOG =
      """
      CREATE TABLE sales (day DATE NOT NULL, channel VARCHAR(8), units INTEGER, amount DECIMAL(10,2));
      CREATE VIEW web_sales AS SELECT * FROM sales WHERE channel = 'web';
      CREATE MATERIALIZED VIEW daily AS
      SELECT day, channel, SUM(amount) AS amount, COUNT(amount) AS paid, COUNT(*) AS n FROM sales GROUP BY 1, 2;
      """;
  private static final String QUERY = "SELECT channel, SUM(amount) FROM sales GROUP BY 1";
  private static final OptimizeOptions ASKED = OptimizeOptions.DEFAULT.withUseViews(true);

  private final Sqlwright sqlwright =
      Sqlwright.builder().catalog(CatalogBuilder.fromDdl(Dialect.REDSHIFT, CATALOG)).build();

  private Optimization optimize(String sql) {
    return sqlwright.optimize(Input.of(sql), ASKED);
  }

  @Test
  void aViewIsReadOnlyWhenAsked() {
    assertThat(sqlwright.optimize(QUERY).sql()).isEqualTo(QUERY);
    assertThat(
            sqlwright.optimize(Input.of(QUERY), ASKED.withDisabledRules(Set.of("use-views"))).sql())
        .isEqualTo(QUERY);
    assertThat(optimize(QUERY).sql()).contains("FROM daily");
    assertThat(optimize(QUERY).findings())
        .extracting(Finding::code)
        .containsExactly("view-may-be-stale");
  }

  @Test
  void theSameGroupsAreNotGroupedAgain() {
    assertThat(optimize("SELECT day, channel, COUNT(*) AS n FROM sales GROUP BY 1, 2").sql())
        .isEqualToIgnoringWhitespace(
            "SELECT sales.day, sales.channel, sales.n FROM daily AS sales");
  }

  @Test
  void aPlainViewIsLookedThrough() {
    assertThat(optimize("SELECT day, SUM(amount) FROM web_sales GROUP BY 1").sql())
        .contains("FROM daily");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM sales WHERE units = 0;",
        "CREATE TEMP TABLE sales (channel VARCHAR(8), amount DECIMAL(10,2));",
        "CREATE TEMP TABLE daily (channel VARCHAR(8), amount DECIMAL(10,2));",
        "DROP MATERIALIZED VIEW daily;",
        "CALL load_sales();",
        "DELETE FROM sales WHERE WHERE;",
        "ALTER TABLE archive APPEND FROM sales;",
        "ALTER TABLE sales DROP COLUMN day CASCADE;",
        "ALTER TABLE daily RENAME TO old_daily;",
        "ALTER TABLE daily RENAME COLUMN amount TO total;",
        "ALTER MATERIALIZED VIEW daily ROW LEVEL SECURITY ON;",
        "ATTACH RLS POLICY web_only ON daily TO PUBLIC;",
        "DELETE FROM web_sales;",
        "CREATE MATERIALIZED VIEW by_channel AS ",
        "WITH daily AS (SELECT 'a' AS channel, 1.5 AS amount) ",
        // On Redshift a group may hold both 'a' and 'a '.
        "SELECT LENGTH(channel), COUNT(*) FROM sales GROUP BY 1 --",
        "SELECT AVG(amount) FROM sales --"
      })
  void aViewIsLeftWhereItCouldGiveOtherRows(String before) {
    assertThat(optimize(before + QUERY).rewrites())
        .extracting(AppliedRewrite::rule)
        .doesNotContain("use-views");
  }

  @Test
  void aTextThatTheViewKeepsAsAVarcharIsComparedAsText() {
    String ddl =
        """
        CREATE TABLE hits (page VARCHAR(9));
        CREATE TABLE pages (path TEXT);
        CREATE TABLE codes (code CHAR(9));
        CREATE MATERIALIZED VIEW mv AS SELECT page, COUNT(*) AS n FROM hits JOIN pages ON path = page GROUP BY 1;
        """;
    Sqlwright postgres = onPostgres(ddl);
    String query = "SELECT COUNT(*) FROM hits JOIN pages ON path = page JOIN codes ON code = path";
    assertThat(postgres.optimize(Input.of(query), ASKED).sql())
        .contains("code = CAST(sw_view.page AS TEXT)");
  }

  @Test
  void aWriteLaterInALoopLeavesTheViewStaleToo() {
    String loop =
        "CREATE PROCEDURE p() AS $$ BEGIN LOOP INSERT INTO report "
            + QUERY
            + "; BODY END LOOP; END; $$ LANGUAGE plpgsql";
    assertThat(optimize(loop.replace("BODY", "")).sql()).contains("daily");
    assertThat(optimize(loop.replace("BODY", "DELETE FROM sales;")).sql()).doesNotContain("daily");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true  | SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          false | SET TIME ZONE 'Asia/Tokyo'; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          false | RESET timezone; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          true  | SET TIME ZONE 'Asia/Tokyo'; SELECT page, COUNT(*) FROM new_hits GROUP BY 1
          false | DELETE FROM new_hits; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          false | DELETE FROM hits; SELECT page, COUNT(*) FROM new_hits GROUP BY 1
          false | DROP TABLE new_hits; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          false | ALTER TABLE hits DETACH PARTITION new_hits; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          true  | DROP TABLE jobs CASCADE; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          true  | DELETE FROM jobs; SELECT seen::date, COUNT(*) FROM hits GROUP BY 1
          false | SELECT COUNT(*) FROM jobs WHERE due < 'today 10:00'
          """)
  void partitionsTimeZonesAndRelativeDaysCanOutdateAView(boolean read, String script) {
    String ddl =
        """
        CREATE TABLE hits (page INT, seen TIMESTAMPTZ) PARTITION BY RANGE (seen);
        CREATE TABLE new_hits (page INT, seen TIMESTAMPTZ);
        ALTER TABLE hits ATTACH PARTITION new_hits DEFAULT;
        CREATE TABLE jobs (due TIMESTAMP);
        CREATE MATERIALIZED VIEW mv_days AS SELECT seen::date AS day, COUNT(*) AS n FROM hits GROUP BY 1;
        CREATE MATERIALIZED VIEW mv_pages AS SELECT page, COUNT(*) AS n FROM new_hits GROUP BY 1;
        CREATE MATERIALIZED VIEW mv_late AS SELECT COUNT(*) AS n FROM jobs WHERE due < 'today 10:00';
        """;
    Sqlwright postgres =
        Sqlwright.builder()
            .dialect(Dialect.POSTGRES)
            .settings(Settings.DEFAULT.withCluster(new ClusterSettings(1, /* oneTimeZone= */ true)))
            .catalog(CatalogBuilder.fromDdl(Dialect.POSTGRES, ddl))
            .build();
    assertThat(postgres.optimize(Input.of(script), ASKED).sql().contains("mv_")).isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | logs     | DELETE FROM jobs
          false | logs     | INSERT INTO old_logs VALUES (1)
          false | logs     | INSERT INTO older_logs VALUES (1)
          false | logs     | INSERT INTO not_in_the_catalog VALUES (1)
          false | logs     | DELETE FROM audited
          false | logs     | DROP TABLE old_logs
          false | logs     | ALTER TABLE old_logs NO INHERIT logs
          false | logs     | ALTER TABLE jobs INHERIT old_logs
          false | old_logs | TRUNCATE logs
          true  | jobs     | DELETE FROM logs; DROP TABLE IF EXISTS scratch; DROP INDEX by_kind
          true  | jobs     | CREATE TEMP TABLE stage (LIKE jobs); ALTER TABLE stage ADD note TEXT; DELETE FROM stage
          false | jobs     | ALTER TABLE spare INHERIT jobs
          false | jobs     | ALTER TABLE jobs INHERIT spare; DELETE FROM spare
          false | jobs     | CREATE TEMP TABLE more () INHERITS (jobs); INSERT INTO more VALUES (1)
          false | jobs     | REFRESH MATERIALIZED VIEW mv_jobs WITH NO DATA
          true  | jobs     | REFRESH MATERIALIZED VIEW mv_jobs WITH DATA
          true  | jobs     | REFRESH MATERIALIZED VIEW mv_logs WITH NO DATA
          false | logs     | DROP SCHEMA totals CASCADE
          false | logs     | ALTER SCHEMA totals RENAME TO sums
          false | jobs     | DROP OWNED BY loader
          false | jobs     | SET search_path TO totals
          true  | logs     | SET search_path TO totals
          """)
  void aViewIsLeftOnceTheScriptMayHaveChangedItOrItsRows(
      boolean read, String table, String before) {
    String ddl =
        """
        CREATE TABLE logs (kind INT);
        CREATE TABLE audited (kind INT);
        CREATE TABLE old_logs () INHERITS (logs, audited);
        CREATE TABLE older_logs (kind INT);
        ALTER TABLE older_logs INHERIT old_logs;
        CREATE TABLE jobs (kind INT);
        CREATE TABLE spare (kind INT);
        CREATE MATERIALIZED VIEW totals.mv_logs AS SELECT kind, COUNT(*) AS n FROM public.logs GROUP BY 1;
        CREATE MATERIALIZED VIEW mv_old_logs AS SELECT kind, COUNT(*) AS n FROM old_logs GROUP BY 1;
        CREATE MATERIALIZED VIEW mv_jobs AS SELECT kind, COUNT(*) AS n FROM jobs GROUP BY 1;
        """;
    String script = before + "; SELECT kind, COUNT(*) FROM public." + table + " GROUP BY 1";
    assertThat(
            onPostgres(ddl).optimize(Input.of(script), ASKED).rewrites().stream()
                .anyMatch(step -> step.rule().equals("use-views")))
        .isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          true  ; MAX(span * 2)
          true  ; MAX(token::text)
          true  ; MAX(note || 'a')
          true  ; MAX(tone)
          true  ; MAX(CASE WHEN tone = 'sad'::mood THEN 1 END)
          false ; MAX(span::citext)
          false ; MAX(ARRAY[span]::text[])
          false ; MAX(ROW(span, 1)::text)
          false ; MAX('a' || span)
          false ; MAX(booked::text)
          false ; JSONB_AGG(span)
          false ; MAX(ARRAY[seen]::timestamptz[])
          false ; MAX(moments::date[])
          false ; COUNT(DISTINCT note::tstzrange)
          false ; COUNT(CASE WHEN due > seen THEN 1 END)
          false ; COUNT(CASE WHEN due > '2024-01-01' THEN 1 END)
          false ; MAX(due::time)
          false ; MAX(COALESCE(due, due)::date)
          """)
  void aValueThatSessionSettingsDecideIsNotRead(boolean read, String value) {
    String query = "SELECT page, " + value + " AS result FROM hits GROUP BY 1";
    String ddl =
        """
        CREATE TABLE hits (page INT, span INTERVAL, token UUID, note TEXT, tone mood, booked TSRANGE,
          seen TIMESTAMP, moments TIMESTAMPTZ[], due moment);
        CREATE MATERIALIZED VIEW mv_pages AS
        """;
    assertThat(onPostgres(ddl + query).optimize(Input.of(query), ASKED).sql().contains("mv_pages"))
        .isEqualTo(read);
  }

  private static Sqlwright onPostgres(String ddl) {
    return Sqlwright.builder()
        .dialect(Dialect.POSTGRES)
        .catalog(CatalogBuilder.fromDdl(Dialect.POSTGRES, ddl))
        .build();
  }

  @Test
  void aRefusalNamesTheColumnThatTheViewLacks() {
    assertThat(optimize("SELECT units, SUM(amount) FROM sales GROUP BY 1").script())
        .contains("daily does not keep units");
  }
}
