package dev.sqlwright.catalog;

import static dev.sqlwright.catalog.Catalogs.clean;
import static dev.sqlwright.catalog.Catalogs.columns;
import static dev.sqlwright.catalog.Catalogs.load;
import static dev.sqlwright.catalog.Catalogs.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Problem;
import dev.sqlwright.dialect.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DdlFileTest {
  @Test
  void columnsThatDifferOnlyInCaseBothStay() {
    Table table =
        new CatalogBuilder(Dialect.POSTGRES, SearchPath.DEFAULT)
            .addText(
                "a.sql", "CREATE TABLE e (k int, \"K\" text, z int); ALTER TABLE e DROP COLUMN z")
            .addText("b.csv", "schema,table,tbl_rows\npublic,e,5")
            .build()
            .tables()
            .get(0);
    assertThat(table.columns())
        .extracting(column -> column.name() + " " + column.type().name())
        .containsExactly("k int", "K text");
  }

  @Test
  void readsPhysicalDesign() {
    MergedCatalog catalog =
        clean(
            "a.sql",
            """
        CREATE TABLE a (id bigint NOT NULL ENCODE az64 DISTKEY, "Group" varchar(8), d date, PRIMARY KEY (id))
          INTERLEAVED SORTKEY (d, id);
        CREATE TABLE b (LIKE a);
        CREATE TABLE c (LIKE elsewhere, extra int);
        CREATE TABLE d AS SELECT * FROM a;
        CREATE EXTERNAL TABLE s3.e (id int) PARTITIONED BY (day date) STORED AS PARQUET LOCATION 's3://b/e';
        CREATE TEMP TABLE scratch (x int);
        """);
    Table a = table(catalog, "a");
    assertThat(columns(a)).isEqualTo("id bigint!, Group varchar(8), d date");
    assertThat(a.layout())
        .isEqualTo(
            new Layout(Layout.DistStyle.KEY, false, "id", List.of("d", "id"), true, List.of()));
    assertThat(a.primaryKey()).containsExactly("id");
    assertThat(columns(table(catalog, "b"))).isEqualTo(columns(a));
    assertThat(columns(table(catalog, "c"))).isEqualTo("extra int ...");
    assertThat(columns(table(catalog, "d"))).isEqualTo("id bigint, Group varchar(8), d date");
    assertThat(columns(table(catalog, "e"))).isEqualTo("id int, day date");
    assertThat(table(catalog, "e").external()).isTrue();
    assertThat(table(catalog, "e").layout().partitionColumns()).containsExactly("day");
    assertThat(catalog.tables()).hasSize(5);
  }

  @Test
  void aLaterFileAltersAnEarlierOnesTables() {
    MergedCatalog catalog =
        clean(
            "a.sql",
                "CREATE TABLE s.t (a int, b int NOT NULL, c int) DISTKEY (a) SORTKEY (c, a); CREATE TABLE s.old (x int)",
            "b.csv", "schema,table,rows\ns,t,9",
            "c.sql",
                """
            ALTER TABLE s.t DROP COLUMN c; ALTER TABLE t RENAME COLUMN a TO id;
            ALTER TABLE s.t ADD COLUMN d date; ALTER TABLE s.old RENAME TO young;
            ALTER TABLE nowhere OWNER TO ann;
            """);
    Table t = table(catalog, "s.t");
    assertThat(columns(t)).isEqualTo("id int, b int!, d date");
    assertThat(t.layout().distKey()).isEqualTo("id");
    assertThat(t.layout().sortKeys()).containsExactly("id");
    assertThat(t.statistics().rows()).isEqualTo(9);
    assertThat(catalog.tables())
        .extracting(each -> each.name().toString())
        .containsExactly("s.t", "s.young");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          public.t | DROP TABLE public.t; CREATE TABLE public.t (a int); ALTER TABLE public.t ADD PRIMARY KEY (a) | a
          t        | DROP TABLE public.t; CREATE TABLE public.t (a int); ALTER TABLE public.t ADD PRIMARY KEY (a) | a
          public.t | DROP TABLE public.t; CREATE TABLE public.t (a int) | ''
          public.t | ALTER TABLE t ADD PRIMARY KEY (a) | a
          t        | ALTER TABLE t ADD PRIMARY KEY (a) | a
          t        | ALTER TABLE t ADD b int | ''
          t        | '' | ''
          """)
  void droppingAKeyKeepsTheSizeFromAnotherFile(String name, String rest, String key) {
    MergedCatalog catalog =
        clean(
            "a.sql",
            "CREATE TABLE " + name + " (a int PRIMARY KEY)",
            "b.csv",
            "schema,table,rows\npublic,t,9",
            "dump.sql",
            "ALTER TABLE ONLY public.t DROP CONSTRAINT t_pkey; " + rest);
    assertThat(table(catalog, "t").statistics().rows()).isEqualTo(9);
    assertThat(String.join(",", table(catalog, "t").primaryKey())).isEqualTo(key);
  }

  @Test
  void droppingAndRecreatingKeepsTheSizeFromAnotherFile() {
    MergedCatalog catalog =
        clean(
            "b.csv",
            "schema,table,rows\npublic,t,9",
            "a.sql",
            """
        DROP TABLE IF EXISTS t; CREATE TABLE t (old int); DROP TABLE t; CREATE TABLE t (a int);
        CREATE TABLE IF NOT EXISTS t (ignored int);
        """);
    assertThat(columns(table(catalog, "t"))).isEqualTo("a int");
    assertThat(table(catalog, "t").statistics().rows()).isEqualTo(9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ATTACH RLS POLICY p ON v TO PUBLIC",
        "ATTACH MASKING POLICY m ON s.v (a) TO ROLE analyst",
        "ALTER TABLE s.v ROW LEVEL SECURITY ON"
      })
  void aPolicyMarksItsViewInAnyFileAndOrder(String attach) {
    String view = "CREATE VIEW s.v AS SELECT 1 AS a;";
    for (MergedCatalog catalog :
        List.of(
            clean("a.sql", view + attach),
            clean("a.sql", view, "b.sql", attach),
            clean("b.sql", attach, "a.sql", view))) {
      assertThat(table(catalog, "s.v").view().hasPolicy()).isTrue();
    }
  }

  @Test
  void reportsOnlyTheBrokenStatementsThatMatter() {
    MergedCatalog catalog =
        load(
            "a.sql",
            """
        CREATE TABLE ok (a int);
        INSERT INTO ok VALUES (1,,);
        CREATE TABLE broken (a int,, b);
        SELECT FROM WHERE;
        CREATE PROCEDURE p() AS $$ BEGIN DROP TABLE ok; CREATE TABLE inner_one (a int); END; $$ LANGUAGE plpgsql;
        CREATE VIEW v AS SELECT FROM WHERE;
        CREATE TABLE last (a int);
        """);
    assertThat(catalog.errors()).extracting(Problem::line).containsExactly(3, 6);
    assertThat(catalog.tables())
        .extracting(each -> each.name().toString())
        .containsExactly("last", "ok");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      REDSHIFT  | int4                             | INTEGER 0 0
      REDSHIFT  | character varying(256)           | VARCHAR 256 0
      REDSHIFT  | VARCHAR(MAX)                     | VARCHAR 65535 0
      REDSHIFT  | numeric(10, 2)                   | DECIMAL 10 2
      REDSHIFT  | timestamp without time zone      | TIMESTAMP 0 0
      REDSHIFT  | double precision                 | DOUBLE 0 0
      REDSHIFT  | super                            | DOCUMENT 0 0
      REDSHIFT  | geometry                         | OTHER 0 0
      REDSHIFT  | struct<a:int,b:array<string>>    | STRUCT 0 0
      POSTGRES  | text[]                           | ARRAY 0 0
      POSTGRES  | timestamp(3) with time zone      | TIMESTAMPTZ 3 0
      BIGQUERY  | INT                              | BIGINT 0 0
      BIGQUERY  | TIMESTAMP                        | TIMESTAMPTZ 0 0
      BIGQUERY  | ARRAY<STRUCT<a INT64>>           | ARRAY 0 0
      SNOWFLAKE | NUMBER(38,0)                     | DECIMAL 38 0
      SNOWFLAKE | TIMESTAMP_NTZ                    | TIMESTAMP 0 0
      TRINO     | row(a bigint, b varchar)         | STRUCT 0 0
      SPARK     | FLOAT                            | REAL 0 0
      SPARK     | MAP<STRING, INT>                 | MAP 0 0
      """)
  void knowsTheTypesOfEachDialect(Dialect dialect, String written, String expected) {
    SqlType type = SqlTypes.parse(written, dialect);
    assertThat(type.kind() + " " + type.size() + " " + type.scale()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      BIGQUERY | CREATE TABLE d.t (ts TIMESTAMP) PARTITION BY DATE(ts)
      BIGQUERY | CREATE TABLE d.t (ts TIMESTAMP) PARTITION BY TIMESTAMP_TRUNC(ts, DAY)
      TRINO    | CREATE TABLE d.t (ts timestamp) WITH (partitioning = ARRAY['day(ts)'])
      TRINO    | CREATE TABLE d.t (ts varchar) WITH (partitioned_by = ARRAY['ts'])
      SPARK    | CREATE TABLE d.t (a INT) PARTITIONED BY (ts STRING)
      POSTGRES | CREATE TABLE d.t (TS date) PARTITION BY RANGE (TS)
      """)
  void findsThePartitionColumn(Dialect dialect, String ddl) {
    assertThat(table(CatalogBuilder.fromDdl(dialect, ddl), "t").layout().partitionColumns())
        .containsExactly("ts");
  }
}
