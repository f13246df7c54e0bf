package dev.sqlwright.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnboundTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (SELECT a, b AS c FROM t) ORDER BY a, c, 1 LIMIT 3                    | true
          (SELECT * FROM t) ORDER BY b                                          | true
          (SELECT a FROM t LIMIT 2) UNION (SELECT b FROM t) ORDER BY 1          | true
          (WITH w AS (SELECT a FROM t) SELECT a FROM w) ORDER BY a              | true
          (SELECT a FROM t) ORDER BY b                                          | false
          (SELECT b AS a FROM t) ORDER BY t.a                                   | false
          (SELECT a FROM t LIMIT 2) ORDER BY a                                  | false
          (SELECT a FROM t LIMIT 2) OFFSET 1                                    | false
          (SELECT DISTINCT ON (a) a, b FROM t) ORDER BY a, b                    | false
          (SELECT a FROM t UNION SELECT b FROM t LIMIT 2) ORDER BY 1            | false
          (WITH w AS (SELECT a FROM t) SELECT a FROM w) LIMIT (SELECT a FROM w) | false
          SELECT a FROM t TABLESAMPLE SYSTEM (10) REPEATABLE (1)                | true
          SELECT (SELECT 1 FROM t u TABLESAMPLE SYSTEM (t.a)) FROM t            | false
          SELECT SUM(a) OVER v FROM t WINDOW w AS (), v AS (w ORDER BY a)       | true
          SELECT (SELECT 1 WINDOW w AS (ORDER BY t.a)) FROM t                   | false
          SELECT j.a FROM t JOIN t u USING (a) AS j                             | true
          SELECT (SELECT 1 FROM t u JOIN t v USING (a) AS j) FROM t             | false
          """)
  void saysWhetherTheTreeShowsAllOfTheText(String query, String expected) {
    BoundScript script =
        Binder.bind(
            Source.of("q.sql", "CREATE TABLE t (a INT, b INT); " + query),
            Dialect.POSTGRES,
            Catalog.EMPTY);
    assertThat(script.errors()).isEmpty();
    assertThat(script.statements().get(1).unresolved()).isEmpty();
    assertThat(String.valueOf(script.statements().get(1).unbound().isEmpty())).isEqualTo(expected);
  }
}
