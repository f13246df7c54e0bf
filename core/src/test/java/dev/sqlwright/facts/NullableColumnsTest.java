package dev.sqlwright.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bind.BindOptions;
import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.Query;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.text.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NullableColumnsTest {
  private static final String TABLE = "CREATE TABLE t (n INTEGER NOT NULL, doc SUPER NOT NULL)";

  @ParameterizedTest
  @CsvSource({
    "n + 1, NOT_NULL",
    "n::bigint, NOT_NULL",
    "doc, UNKNOWN",
    "doc::integer, UNKNOWN",
    "doc + 1, UNKNOWN"
  })
  void aSuperValueMayBeNullWhateverItsColumnDeclares(String value, Nullability expected) {
    Binder binder =
        new Binder(
            Dialect.REDSHIFT,
            CatalogBuilder.fromDdl(Dialect.REDSHIFT, TABLE),
            BindOptions.REWRITING);
    Facts facts =
        new Facts(
            binder.next(Source.of("query", "SELECT " + value + " FROM t")).statements().get(0),
            Dialect.REDSHIFT);
    Query query = facts.statement().query();
    assertThat(facts.nullability().of(query.root(), query.columns().get(0))).isEqualTo(expected);
  }
}
