package dev.sqlwright.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import org.junit.jupiter.api.Test;

class NestedOrTest {
  @Test
  void orsNestedByParenthesesBecomeOneList() {
    Source sql = Source.of("test", "SELECT 1 FROM t WHERE (((a OR b) OR c AND d) OR (e OR f))");
    BoundStatement bound = Binder.bind(sql, Dialect.REDSHIFT, Catalog.EMPTY).statements().get(0);
    Relation.Filter where = Trees.only(Relation.Filter.class, Trees.all(bound)).get(0);
    assertThat(Exprs.children(where.condition()))
        .extracting(arm -> arm.span().text())
        .containsExactly("a", "b", "c AND d", "e", "f");
  }
}
