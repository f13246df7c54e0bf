package dev.sqlwright.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.Column;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.relation.UniqueKeys;
import dev.sqlwright.text.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UniqueKeysTest {
  private static final String SETUP =
      """
      CREATE TABLE t (id int PRIMARY KEY, a int, b int, s text);
      WITH by_a AS (SELECT a, count(*) AS n FROM t GROUP BY a),
           by_b AS (SELECT b, count(*) AS m FROM t GROUP BY b),
           by_s AS (SELECT DISTINCT s FROM t),
           ranked AS (SELECT a, b, row_number() OVER (PARTITION BY a ORDER BY b) AS r,
                             rank() OVER (PARTITION BY a ORDER BY b) AS tied FROM t)
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id FROM t                                                      | []
          SELECT a, b FROM t GROUP BY 1, 2                                      | [[a, b]]
          SELECT a FROM t GROUP BY a, b                                         | []
          SELECT a, b FROM t GROUP BY ROLLUP (a, b)                             | []
          SELECT max(a) FROM t                                                  | [[]]
          SELECT generate_series(1, max(a)) FROM t                              | []
          SELECT DISTINCT a, b FROM t                                           | [[a, b]]
          SELECT DISTINCT ON (a) a, b FROM t                                    | [[a]]
          SELECT DISTINCT ON (a) a, generate_series(1, b) FROM t ORDER BY a     | []
          SELECT a FROM t LIMIT 1                                               | [[]]
          SELECT a FROM t LIMIT 2                                               | []
          SELECT a FROM t ORDER BY a FETCH FIRST 1 ROW WITH TIES                | []
          SELECT a FROM t UNION SELECT b FROM t                                 | [[a]]
          SELECT a FROM by_a UNION ALL SELECT b FROM by_b                       | []
          SELECT a, b FROM ranked WHERE r = 1                                   | [[a]]
          SELECT a, b FROM ranked WHERE 2 > r                                   | [[a]]
          SELECT a, b FROM ranked WHERE r <= 2                                  | []
          SELECT a, b FROM ranked WHERE r = 1 OR b = 1                          | []
          SELECT a, b FROM ranked WHERE tied = 1                                | []
          SELECT n FROM by_a WHERE a = 5                                        | [[]]
          SELECT n FROM by_a WHERE a <= 1                                       | []
          SELECT n FROM by_a WHERE a = n                                        | []
          SELECT n FROM by_a WHERE a = floor(random() * 9)                      | []
          SELECT s FROM by_s WHERE s = 1                                        | [[s]]
          SELECT a, b FROM by_a JOIN by_b ON a = b                              | [[a], [b]]
          SELECT a, b FROM by_a, by_b WHERE n = b                               | [[a]]
          SELECT a, b FROM by_a LEFT JOIN by_b ON a = b                         | [[a]]
          SELECT a, b FROM by_a RIGHT JOIN by_b ON a = b                        | [[b]]
          SELECT a, b FROM by_a FULL JOIN by_b ON a = b                         | []
          SELECT a, b FROM by_a JOIN by_b ON a < b                              | [[a, b]]
          SELECT by_a.a FROM by_a JOIN t ON t.id = by_a.a                       | []
          SELECT x FROM by_a, LATERAL (SELECT max(b) x FROM t WHERE t.a = n) l  | []
          """)
  void provesOnlyWhatHoldsForAnyData(String query, String expected) {
    BoundScript script =
        Binder.bind(Source.of("q.sql", SETUP + query), Dialect.POSTGRES, Catalog.EMPTY);
    assertThat(script.errors()).isEmpty();
    var keys = new UniqueKeys().of(script.statements().get(1).query().root());
    assertThat(keys.stream().map(key -> key.stream().map(Column::name).toList()).toList())
        .hasToString(expected);
  }
}
