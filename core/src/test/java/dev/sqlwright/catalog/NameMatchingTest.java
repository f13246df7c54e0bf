package dev.sqlwright.catalog;

import static dev.sqlwright.catalog.Catalogs.clean;
import static dev.sqlwright.catalog.Catalogs.columns;
import static dev.sqlwright.catalog.Catalogs.load;
import static dev.sqlwright.catalog.Catalogs.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.dialect.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameMatchingTest {
  private static final List<String> FORMS =
      List.of("orders", "PUBLIC.Orders", "analytics.public.orders");

  @Test
  void namesThatDifferOnlyInCaseAreTwoTablesWhereTheEngineSaysSo() {
    Catalog catalog =
        new CatalogBuilder(Dialect.POSTGRES, SearchPath.DEFAULT)
            .addText(
                "a.sql",
                "CREATE TABLE app.\"T\" (upper int); CREATE TABLE app.t (lower int); CREATE TABLE \"U\" (upper int)")
            .addText("b.sql", "CREATE TABLE u (lower int)")
            .addText("c.csv", "database,schema,table,rows\ndev,app,T,5\ndev,app,t,7")
            .build();
    List<String> found = new ArrayList<>();
    for (String name : List.of("app.T", "app.t", "T", "dev.app.t", "U", "u")) {
      Table table = ((Catalog.Lookup.Found) catalog.find(TableName.parse(name))).table();
      found.add(table.columns().get(0).name() + " " + table.statistics().rows());
    }
    assertThat(found)
        .containsExactly("upper 5", "lower 7", "upper 5", "lower 7", "upper null", "lower null");
  }

  @Test
  void everyFormOfANameFindsAndMergesWithEveryOther() {
    for (SearchPath path : List.of(SearchPath.DEFAULT, new SearchPath("analytics", List.of()))) {
      for (String first : FORMS) {
        for (String second : FORMS) {
          MergedCatalog catalog =
              load(
                  path,
                  "a.sql",
                  "CREATE TABLE " + first + " (id int NOT NULL)",
                  "b.json",
                  "{\"" + second + "\": {\"id\": \"bigint\", \"note\": \"text\"}}");
          assertThat(catalog.tables()).hasSize(1);
          for (String written : FORMS) {
            assertThat(columns(table(catalog, written))).isEqualTo("id bigint!, note text");
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sales.t                 |   |            | t            | sales.t
      sales.t web.t           |   |            | t            | ambiguous [sales.t, web.t]
      sales.t web.t           |   | web sales  | t            | web.t
      sales.t web.t public.t  |   |            | t            | public.t
      t archive.t             |   |            | t            | t
      t archive.t             |   |            | archive.t    | archive.t
      t                       |   |            | archive.t    | missing
      t                       |   | archive    | archive.t    | t
      a.public.t b.public.t   |   |            | public.t     | ambiguous [a.public.t, b.public.t]
      a.public.t b.public.t   | b |            | t            | b.public.t
      a.public.t              | b |            | t            | a.public.t
      a.public.t              |   |            | b.public.t   | missing
      public.t                | a |            | b.public.t   | missing
      public.t b.public.t     | a |            | public.t     | public.t
      """)
  void resolves(String held, String database, String schemas, String written, String expected) {
    StringBuilder ddl = new StringBuilder();
    for (String name : held.split(" ", -1)) {
      ddl.append("CREATE TABLE ").append(name).append(" (id int);");
    }
    SearchPath path =
        new SearchPath(database, schemas == null ? List.of() : List.of(schemas.split(" ", -1)));
    assertThat(describe(load(path, "a.sql", ddl.toString()).find(TableName.parse(written))))
        .isEqualTo(expected);
  }

  private static String describe(Catalog.Lookup lookup) {
    if (lookup instanceof Catalog.Lookup.Ambiguous several) {
      return "ambiguous " + several.candidates();
    }
    return lookup instanceof Catalog.Lookup.Found found
        ? found.table().name().toString()
        : "missing";
  }

  @Test
  void bareDdlTakesTheSizeOfItsOnlyNamesakeInEitherOrder() {
    String ddl = "CREATE TABLE orders (id int)";
    String rows = "schema,table,rows\nsales,orders,7";
    for (MergedCatalog catalog :
        List.of(clean("a.sql", ddl, "b.csv", rows), clean("b.csv", rows, "a.sql", ddl))) {
      assertThat(table(catalog, "orders").statistics().rows()).isEqualTo(7);
      assertThat(columns(table(catalog, "sales.orders"))).isEqualTo("id int");
    }
  }

  @Test
  void aViewReadsFromItsOwnDatabaseAndSearchPath() {
    MergedCatalog catalog =
        load(
            new SearchPath("a", List.of()),
            "a.sql",
            """
            CREATE TABLE a.public.t (x int); CREATE TABLE b.public.t (y int); CREATE TABLE a.sales.t (z int);
            CREATE TABLE a.public.only_a (x int);
            CREATE VIEW b.public.v AS SELECT * FROM public.t;
            SET search_path TO sales, public;
            CREATE VIEW w AS SELECT * FROM t;
            """);
    Table other = table(catalog, "b.public.v");
    assertThat(describe(catalog.findFrom(other, TableName.parse("public.t"))))
        .isEqualTo("b.public.t");
    assertThat(describe(catalog.findFrom(other, TableName.parse("only_a")))).isEqualTo("missing");
    assertThat(describe(catalog.findFrom(table(catalog, "sales.w"), TableName.parse("t"))))
        .isEqualTo("a.sales.t");
  }

  @Test
  void oneSchemaForEachOfManyTenants() {
    CatalogBuilder builder = new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT);
    for (int i = 0; i < 20_000; i++) {
      builder.add(TableDraft.named("tenant" + i + ".orders").column("id", "int").rows(i));
    }
    assertThat(table(builder.build(), "tenant12345.orders").statistics().rows()).isEqualTo(12_345);
  }
}
