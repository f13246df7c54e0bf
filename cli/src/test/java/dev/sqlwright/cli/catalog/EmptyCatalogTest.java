package dev.sqlwright.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.cli.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmptyCatalogTest {
  @TempDir Path folder;

  private Cli.Run lintWith(String name, String text) {
    return Cli.in(folder).file(name, text).run("lint", "SELECT a FROM t", "--catalog", name);
  }

  @ParameterizedTest
  @CsvSource({
    "c.csv, '', is empty",
    "c.sql, ' ', is empty",
    "c.jsonl, '', is empty",
    "c.json, {}, gives the columns or size of no table",
    "c.json, [], gives the columns or size of no table",
    "c.csv, 'schema,table,rows', gives the columns or size of no table",
    "c.sql, SELECT 1, gives the columns or size of no table"
  })
  void aFileThatAddsNothingIsNamed(String name, String text, String cause) {
    Cli.Run run = lintWith(name, text);
    assertThat(run.err()).contains(name + ": warning: this catalog file " + cause);
    assertThat(run.exit()).isZero();
  }

  @Test
  void aFileWithATableOrAnErrorGetsNoWarning() {
    assertThat(lintWith("c.sql", "CREATE TABLE t (a int)").err()).isEmpty();
    assertThat(lintWith("c.sql", "CREATE TABLE t (").err())
        .contains("error")
        .doesNotContain("warning");
  }
}
