package dev.sqlwright.catalog;

import static dev.sqlwright.catalog.Catalogs.clean;
import static dev.sqlwright.catalog.Catalogs.columns;
import static dev.sqlwright.catalog.Catalogs.errors;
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

class RowFileTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "schema,table,tbl_rows,size\nsales,orders,2000000000,1234.5",
        "\uFEFFSchema_Name,Table Name,ROWS,Size_MB\r\nsales,orders,\"2,000,000,000\",\"1,234.5\"\r\n",
        "Export of 3 March\n\nschema;table;tbl_rows;size\n;;;\nsales;orders;2.000.000.000;1.234,5\n\n",
        "sep=;\nschema;table;tbl_rows;size\nsales;orders;2,00E+09;1 234,5",
        "schemaname\ttablename\ttbl_rows\tsize\n  sales  \t\u00A0orders\t2e9\t1234.5\t\t",
        " schema | table  | tbl_rows   | size\n--------+--------+------------+-----\n sales  | orders | 2000000000 | 1234.5\n(1 row)\n",
        "\"schema\", \"table\", \"rows\", \"size\"\r\"sales\", \"orders\", 2000000000.0, 1234.50\rschema,table,rows,size"
      })
  void readsTableRowsAsPeopleExportThem(String text) {
    MergedCatalog catalog = clean("t.csv", text);
    assertThat(catalog.tables()).hasSize(1);
    Table orders = table(catalog, "sales.orders");
    assertThat(orders.statistics().rows()).isEqualTo(2_000_000_000L);
    assertThat(orders.statistics().sizeMb()).isEqualTo(1234.5);
    assertThat(orders.columnsComplete()).isFalse();
  }

  @Test
  void jsonLinesMayStartWithAComment() {
    String rows = "// exported today\n{\"schema\": \"s\", \"table\": \"t\", \"rows\": 5}\n";
    assertThat(
            new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
                .addText("t.jsonl", rows)
                .build()
                .tables())
        .hasSize(1);
  }

  @Test
  void aColumnRowWithoutItsNameIsNoTableRow() {
    String rows = "schema,table,data_type,distkey\ns,t,int,false\n";
    assertThat(
            new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
                .addText("t.csv", rows)
                .build()
                .errors())
        .singleElement()
        .asString()
        .contains("no column_name");
  }

  @Test
  void aNumberThatCouldMeanTwoThingsIsSettledByTheFileOrReported() {
    String head = "schema;table;rows;size\ns;a;250.000;7\n";
    assertThat(errors(load("t.csv", head)))
        .containsExactly(
            "2: rows '250.000' may have a thousands separator or a fraction; write it without the separator");
    assertThat(table(clean("t.csv", head + "s;b;1.000.000;7"), "a").statistics().rows())
        .isEqualTo(250_000);
    assertThat(
            table(clean("t.json", "[{\"schema\":\"s\",\"table\":\"a\",\"rows\":250.000}]"), "a")
                .statistics()
                .rows())
        .isEqualTo(250);
  }

  @Test
  void badRowsAreReportedByLineAndCostOnlyThemselves() {
    MergedCatalog catalog =
        load("t.csv", "title\nschema,table,rows\ns,a,many\n,b,1\ns,c,1,000\ns,d,-4\ns,e,5");
    assertThat(errors(catalog))
        .containsExactly(
            "3: rows 'many' is not a number",
            "4: this row has no schema",
            "5: this row has 4 cells but the header has 3; a value that holds the separator needs double quotes",
            "6: rows '-4' is negative");
    assertThat(table(catalog, "e").statistics().rows()).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      KEY(id),,d,              | KEY false id [d]
      AUTO(KEY(id)),,AUTO(SORTKEY(d)), | KEY true id [d]
      auto(all),,AUTO(SORTKEY),        | ALL true null []
      EVEN,,INTERLEAVED,       | EVEN false null []
      KEY(id),other,d,"e, f"   | KEY false other [e, f]
      AUTO,NULL,,"['e', 'f']"  | UNKNOWN true null [e, f]
      """)
  void readsLayouts(String cells, String expected) {
    Layout layout =
        table(clean("t.csv", "schema,table,diststyle,distkey,sortkey1,sortkeys\ns,t," + cells), "t")
            .layout();
    assertThat(
            layout.distStyle()
                + " "
                + layout.auto()
                + " "
                + layout.distKey()
                + " "
                + layout.sortKeys())
        .isEqualTo(expected);
  }

  @Test
  void laterRowsAddToDdlFieldByField() {
    Table t =
        table(
            clean(
                "a.sql",
                    "CREATE TABLE s.t (a numeric(9,2) NOT NULL, b int NOT NULL) DISTKEY (a) SORTKEY (b, a)",
                "b.jsonl",
                    """
            {"database": "db", "schema": "s", "table": "t", "rows": 5, "size": 3, "sortkey1": "b", "pct_sorted": 70.1}

            {"schema": "s", "table": "t", "column": "b", "is_nullable": "YES", "n_distinct": -0.5}
            {"schema": "s", "table": "t", "column": "a", "data_type": "numeric"}
            """,
                "c.csv", "schema,table,rows,size\ns,t,6,"),
            "t");
    assertThat(t.name()).hasToString("db.s.t");
    assertThat(columns(t)).isEqualTo("a numeric(9,2)!, b int");
    assertThat(t.column("b").distinctValues()).isEqualTo(-0.5);
    assertThat(t.layout().sortKeys()).containsExactly("b", "a");
    assertThat(t.statistics()).isEqualTo(new Statistics(6L, 3.0, null, 29.9, null, null));
  }

  @Test
  void readsColumnRowsInAnyOrderWithSignedSortPositions() {
    Table t =
        table(
            clean(
                "c.csv",
                """
        table_schema,table_name,column_name,ordinal_position,data_type,distkey,sortkey,notnull
        s,t,c,3,date,f,-1,f
        s,t,a,1,bigint,t,2,t
        s,t,b,2,int,f,0,
        """),
            "t");
    assertThat(columns(t)).isEqualTo("a bigint!, b int, c date");
    assertThat(t.layout())
        .isEqualTo(
            new Layout(Layout.DistStyle.KEY, false, "a", List.of("c", "a"), true, List.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schema,table,column,type,ordinal_position\ns,t,a,int,1\ns,t,c,int,3",
        "schema,table,column,type,ordinal_position\ns,t,b,int,2",
        "schema,table,column,n_distinct\ns,t,a,5",
        "schema,table,column,type\ns,t,a,int\ns,t,b,numeric(9,2)",
        "schema,table,column,type\ns,t,a,int\n,t,b,int",
        "schema,table,column,type\ns,t,a,int\ns,t,,int",
        "schema,table,column,type,diststyle\ns,t,a,int,\ns,t,,,KEY(z)"
      })
  void aColumnListThatMayLackSomethingIsNotComplete(String text) {
    assertThat(table(load("c.csv", text), "t").columnsComplete()).isFalse();
  }

  @Test
  void readsViewRows() {
    MergedCatalog catalog =
        clean(
            "v.csv",
            """
        schemaname,viewname,definition,has_policy
        s,plain,"SELECT a,
          b FROM t;",
        s,stored,create  materialized view s.stored as select 1,f
        s,late,create view s.late as select 1 from s.t WITH NO SCHEMA BINDING;,yes
        """);
    assertThat(table(catalog, "plain").view().definition().text())
        .isEqualTo("SELECT a,\n  b FROM t;");
    assertThat(table(catalog, "stored").view().materialized()).isTrue();
    assertThat(table(catalog, "late").view().lateBinding()).isTrue();
    assertThat(table(catalog, "late").view().hasPolicy()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"s.t\": {\"a\": \"INT\", \"b\": \"date\"}}",
        "{\"s\": {\n\"t\": {\"a\": \"INT\", \"b\": \"date\",}}}",
        "{\"rows\": [{\"Schema\": \"s\", \"TABLE\": \"t\", \"column\": \"a\", \"type\": \"int\"}, {\"schema\": \"s\", \"table\": \"t\", \"column\": \"b\", \"type\": \"date\"}]}",
        "{\"schema\": \"s\", \"table\": \"t\", \"column\": \"a\", \"type\": \"int\"}\n{\"schema\": \"s\", \"table\": \"t\", \"column\": \"b\", \"type\": \"date\"}"
      })
  void readsEachShapeOfJson(String text) {
    assertThat(columns(table(clean("c.json", text), "s.t"))).isEqualTo("a int, b date");
  }

  @Test
  void aBrokenJsonLineCostsThatLine() {
    MergedCatalog catalog =
        load(
            "t.jsonl",
            "{\"schema\":\"s\",\"table\":\"a\"}\n{\"schema\":\n{\"schema\":\"s\",\"table\":\"b\"}");
    assertThat(catalog.errors()).extracting(Problem::line).containsExactly(2);
    assertThat(catalog.tables()).hasSize(2);
  }

  @Test
  void aTableCutOffInJsonIsNotComplete() {
    MergedCatalog catalog = load("t.json", "{\"t\": {\"a\": \"int\",\n \"b\": ");
    assertThat(catalog.errors()).extracting(Problem::line).containsExactly(2);
    assertThat(columns(table(catalog, "t"))).isEqualTo("a int ...");
  }
}
