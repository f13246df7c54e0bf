package dev.sqlwright.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OnlyTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM %s x",
        "TABLE %s",
        "UPDATE %s SET a = 1",
        "DELETE FROM %s WHERE a = 1",
        "MERGE INTO %s x USING (SELECT 1 AS a) s ON x.a = s.a WHEN MATCHED THEN DELETE"
      })
  void aTableWithoutItsChildrenIsNoPlainRead(String statement) {
    assertThat(isPlain(statement.formatted("t"))).isTrue();
    assertThat(isPlain(statement.formatted("ONLY t"))).isFalse();
    assertThat(isPlain(statement.formatted("ONLY (t)"))).isFalse();
  }

  private static boolean isPlain(String sql) {
    BoundStatement bound =
        Binder.bind(Source.of("q", sql), Dialect.POSTGRES, Catalog.EMPTY).statements().get(0);
    return Trees.only(Relation.Scan.class, Trees.all(bound)).get(0).reference().plain();
  }
}
