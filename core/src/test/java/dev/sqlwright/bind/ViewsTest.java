package dev.sqlwright.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.ViewAsSubquery;
import dev.sqlwright.bound.ViewObstacle;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsTest {
  private static final String TABLES =
      "CREATE TABLE public.t (id int, x int); CREATE TABLE s.t (id int, y int); CREATE TABLE bare (id int);";

  private static BoundStatement last(
      Dialect dialect, BindOptions options, String script, String... files) {
    CatalogBuilder catalog = new CatalogBuilder(dialect, SearchPath.DEFAULT);
    for (String file : files) {
      catalog.addText("schema.sql", file);
    }
    BoundScript bound = Binder.bind(Source.of("q", script), dialect, catalog.build(), options);
    assertThat(bound.errors()).isEmpty();
    bound.statements().forEach(TreeInvariants::check);
    return bound.statements().get(bound.statements().size() - 1);
  }

  /** The query bound with the view and its changes in each of the places where they can be. */
  private static List<BoundStatement> everyWay(BindOptions options, String view, String later) {
    String query = ";SELECT * FROM public.v";
    return List.of(
        last(Dialect.POSTGRES, options, query, TABLES + view + ";" + later),
        last(Dialect.POSTGRES, options, query, TABLES, view, later),
        last(Dialect.POSTGRES, options, later + query, TABLES + view),
        last(Dialect.POSTGRES, options, view + ";" + later + query, TABLES));
  }

  private static String describe(BoundStatement statement) {
    assertThat(statement.unresolved()).isEmpty();
    return Trees.only(Relation.Scan.class, Trees.all(statement)).stream()
            .map(scan -> scan.table().name())
            .toList()
        + " "
        + statement.query().columns().stream().map(Column::name).toList();
  }

  private static ViewObstacle obstacle(BoundStatement statement) {
    for (Relation relation : Trees.all(statement)) {
      if (relation instanceof Relation.Scan scan && scan.obstacle() != null) {
        return scan.obstacle();
      } else if (relation instanceof Relation.Use use
          && use.standIn() != null
          && use.standIn().obstacle() != null) {
        return use.standIn().obstacle();
      }
    }
    return null;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT * FROM t | ALTER TABLE t ADD z int | [public.t] [id, x] | NEW_COLUMNS
          SELECT id, COUNT(*) AS n FROM t GROUP BY 1 | ALTER TABLE t ADD z int | [public.t] [id, n] |
          SELECT y FROM t, s.t o | ALTER TABLE t ADD y int | [public.t, s.t] [y] | NEW_COLUMNS
          SELECT * FROM t | ALTER TABLE s.t ADD z int | [public.t] [id, x] |
          SELECT x FROM t | ALTER TABLE t RENAME x TO old; ALTER TABLE t ADD x date | [public.t] [x] | RENAMED
          SELECT x FROM t | ALTER TABLE t RENAME TO old; CREATE TABLE public.t (x int) | [public.old] [x] | RENAMED
          SELECT x FROM t | ALTER TABLE t SET SCHEMA a; ALTER TABLE a.t RENAME TO u | [a.u] [x] | RENAMED
          SELECT y FROM s.t | ALTER SCHEMA s RENAME TO old; CREATE TABLE s.t (y int) | [old.t] [y] | RENAMED
          SELECT fee(x) AS f FROM t | ALTER FUNCTION fee(numeric(9,2)) RENAME TO old | [public.t] [f] | RENAMED
          SELECT fee(x) AS f FROM t | ALTER FUNCTION fee(int) OWNER TO ann | [public.t] [f] |
          SELECT x FROM t | SET search_path = s, public | [public.t] [x] |
          SELECT x FROM t | CREATE TEMP TABLE t (x date) | [public.t] [x] |
          SELECT x FROM t | ALTER VIEW v OWNER TO ann; SET search_path = s | [public.t] [x] |
          SELECT x FROM t | ALTER TABLE t ENABLE ROW LEVEL SECURITY | [public.t] [x] | POLICY
          """)
  void aViewIsBoundWhenItIsMade(String text, String later, String reads, ViewObstacle obstacle) {
    String view = "CREATE VIEW public.v AS " + text;
    assertThat(everyWay(BindOptions.DEFAULT, view, later))
        .extracting(ViewsTest::describe)
        .containsOnly(reads);
    assertThat(everyWay(BindOptions.REWRITING, view, later))
        .extracting(ViewsTest::obstacle)
        .containsOnly(obstacle);
  }

  @Test
  void aLateBindingViewGoesByName() {
    String ddl =
        TABLES
            + """
        CREATE VIEW v AS SELECT * FROM public.t WITH NO SCHEMA BINDING;
        ALTER TABLE t RENAME TO old;
        CREATE TABLE public.t (z int);
        """;
    assertThat(describe(last(Dialect.REDSHIFT, BindOptions.REWRITING, "SELECT * FROM v", ddl)))
        .isEqualTo("[public.t] [z]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT id FROM bare | SELECT * FROM v |
          SELECT id FROM bare | CREATE TEMP TABLE bare (id int); SELECT * FROM v | OTHER_TABLE
          SELECT id FROM bare | SET search_path = s, public; SELECT * FROM v | OTHER_TABLE
          SELECT id FROM bare | WITH bare AS (SELECT 1) SELECT * FROM v | HIDDEN_BY_CTE
          SELECT fee(x) AS f FROM t | SELECT * FROM v |
          SELECT fee(x) AS f FROM t | SET search_path = s, public; SELECT * FROM v | OTHER_FUNCTION
          SELECT RANDOM() AS r FROM t | SELECT * FROM v |
          SELECT RANDOM() AS r FROM t | SELECT * FROM v a, v b | VOLATILE
          SELECT RANDOM() AS r FROM t | CREATE VIEW w AS SELECT r FROM v; SELECT * FROM w a, w b | VOLATILE
          SELECT GETDATE() AS r FROM t | SELECT * FROM v a, v b |
          SELECT x FROM t GROUP BY ROLLUP (x) | SELECT * FROM v a, v b |
          SELECT 'now'::timestamp AS made FROM t | SELECT * FROM v | FIXED_CLOCK
          SELECT '10:00 today'::timestamp AS made FROM t | SELECT * FROM v | FIXED_CLOCK
          SELECT '[today,)'::daterange AS made FROM t | SELECT * FROM v | FIXED_CLOCK
          WITH c AS (SELECT x FROM t WHERE CURRENT_DATE > 'today 10:00') SELECT x FROM c | SELECT * FROM v | FIXED_CLOCK
          SELECT CURRENT_DATE AS d UNION SELECT 'today' | SELECT * FROM v | FIXED_CLOCK
          SELECT ('now'::text)::date AS d FROM t | SELECT * FROM v |
          SELECT 'today' AS period UNION SELECT 'yesterday' | SELECT * FROM v |
          SELECT CASE SYSDATE WHEN CURRENT_DATE THEN 'today' END AS period FROM t | SELECT * FROM v |
          SELECT id FROM elsewhere | SELECT * FROM v | GUESSED_TABLE
          SELECT id FROM s.elsewhere | SELECT * FROM v |
          WITH c AS (SELECT x FROM t) SELECT x FROM c | SELECT * FROM v |
          WITH c AS (SELECT x FROM t) SELECT x FROM c | WITH d AS (SELECT x FROM v) SELECT * FROM d | NESTED_WITH
          """)
  void whatKeepsItsTextOutOfAQuery(String text, String script, ViewObstacle obstacle) {
    String ddl = TABLES + "CREATE TABLE s.elsewhere (id int); CREATE VIEW public.v AS " + text;
    assertThat(obstacle(last(Dialect.REDSHIFT, BindOptions.REWRITING, script, ddl)))
        .isEqualTo(obstacle);
  }

  @Test
  void itsTablesAreGivenTheirSchema() {
    String ddl =
        TABLES + "SET search_path = s; CREATE VIEW public.v AS SELECT y FROM t, public.t o";
    BoundStatement statement =
        last(Dialect.POSTGRES, BindOptions.REWRITING, "SELECT * FROM v", ddl);
    ViewAsSubquery standIn = Trees.only(Relation.Use.class, Trees.all(statement)).get(0).standIn();
    assertThat(standIn.names())
        .extracting(name -> name.span().text() + " as " + name.sql())
        .containsExactly("t as s.t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SET search_path = s | s.t
          SET search_path = s; RESET search_path | public.t
          SET search_path = s; RESET ALL | public.t
          BEGIN; SET LOCAL search_path = s | s.t
          BEGIN; SET LOCAL search_path = s; COMMIT | public.t
          BEGIN; SET search_path = s; COMMIT | s.t
          BEGIN; SET search_path = s; ROLLBACK | public.t
          SELECT set_config('search_path', 's, public', false) | s.t
          """)
  void theSearchPathIsFollowed(String script, String table) {
    assertThat(
            describe(
                last(Dialect.POSTGRES, BindOptions.DEFAULT, script + "; SELECT id FROM t", TABLES)))
        .isEqualTo("[" + table + "] [id]");
  }

  @Test
  void aNewViewLooksOnlySoFarDownAChain() {
    StringBuilder script = new StringBuilder("CREATE VIEW v0 AS SELECT x FROM t");
    for (int i = 1; i <= 40; i++) {
      script.append(";CREATE VIEW v" + i + " AS SELECT x FROM v" + (i - 1));
    }
    assertThat(last(Dialect.POSTGRES, BindOptions.DEFAULT, script.toString(), TABLES).definitions())
        .hasSize(8);
    assertThat(
            describe(
                last(Dialect.POSTGRES, BindOptions.DEFAULT, script + ";SELECT * FROM v40", TABLES)))
        .isEqualTo("[public.t] [x]");
  }
}
