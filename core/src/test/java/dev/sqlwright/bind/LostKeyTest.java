package dev.sqlwright.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LostKeyTest {
  private static final String TABLES =
      """
      CREATE TABLE kinds (id INT PRIMARY KEY);
      CREATE TABLE spare (id INT NOT NULL);
      """;

  private static List<String> keyAfter(String ddl, String script) {
    List<BoundStatement> statements =
        Binder.bind(
                Source.of("script.sql", script + "DELETE FROM kinds"),
                Dialect.POSTGRES,
                CatalogBuilder.fromDdl(Dialect.POSTGRES, ddl))
            .statements();
    return statements.get(statements.size() - 1).writes().get(0).target().primaryKey();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE spare INHERIT kinds;",
        "CREATE TABLE more () INHERITS (kinds);",
        "ALTER TABLE ONLY kinds DROP CONSTRAINT IF EXISTS kinds_pkey CASCADE;"
      })
  void aKeyIsLostToAChildOrADrop(String change) {

    assertThat(keyAfter(TABLES + change, "")).isEmpty();
    assertThat(keyAfter(TABLES, change)).isEmpty();
  }

  @Test
  void aKeyOutlivesAForeignKey() {
    String drop = "ALTER TABLE kinds DROP CONSTRAINT kinds_id_fkey;";
    assertThat(keyAfter(TABLES + drop, drop)).containsExactly("id");
  }
}
