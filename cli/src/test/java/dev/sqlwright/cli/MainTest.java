package dev.sqlwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.cli.io.Environment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MainTest {
  @TempDir Path folder;

  static List<String> commands() {
    return Commands.NAMES;
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandIsListedAndItsHelpHasAnExample(String command) {
    Cli.Run help = Cli.in(folder).run((command + " --help").split(" ", -1));
    assertThat(help.exit()).isZero();
    assertThat(help.out())
        .containsSubsequence("Usage: sqlwright " + command, "Example", "sqlwright ");
    assertThat(help.out().split("\\s+", -1))
        .filteredOn(word -> word.startsWith("examples/"))
        .allMatch(file -> Files.exists(Cli.PROJECT.resolve(file)));
    assertThat(Cli.in(folder).run("--help").out()).contains("  " + command + " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '"',
      textBlock =
          """
      q.sql --lint ==> use sqlwright lint INPUT
      q.sql --lineage total ==> use sqlwright lineage INPUT
      --cost q.sql ==> use sqlwright cost INPUT
      . --impact=orders ==> use sqlwright impact TARGET INPUT
      linage q.sql ==> did you mean lineage?
      catalog ==> build, show or sql
      lint q.sql --dialet trino ==> unknown option --dialet; did you mean --dialect?
      lint q.sql --dialect bigqery ==> did you mean bigquery?
      lint q.sql --dialect ==> --dialect needs a value
      lint q.sql --config --json ==> --config needs a value
      lint q.sql --json=no ==> --json takes no value
      lint q.sql -x ==> unknown option -x
      lint -- --json ==> --json: error: no such file
      completion bash ==> takes only options
      lint q.sql --format html ==> here it takes text, json, sarif
      explain q.sql --json --html ==> choose one format
      lint q.sql --var x ==> NAME=VALUE
      lint q.sql --encoding klingon ==> unknown encoding
      lint q.sql --config none.toml ==> none.toml: error: no such file
      lint q.sql --schema none.sql ==> none.sql: error: no such file
      impact ==> TARGET is missing
      """)
  void badUsageSaysWhatToDo(String arguments, String message) {
    Cli.Run run = Cli.in(folder).file("q.sql", "SELECT 1").run(arguments.split(" ", -1));
    assertThat(run.err()).contains(message);
    assertThat(run.exit()).isEqualTo(2);
  }

  @Test
  void sqlThatOpensWithACommentIsNotAnOption() {
    Cli.Run run =
        Cli.in(folder)
            .run("lineage", "--note=1\nSELECT a FROM {{ t }}", "--var=t=x", "--format=json");
    assertThat(run.json().get("reads").toString()).isEqualTo("[\"x\"]");
  }

  @Test
  void sharedOptionsMayComeBeforeTheCommand() {
    Cli.Run run =
        Cli.in(folder)
            .run(
                "--json",
                "--dialect=bigquery",
                "--var",
                "t=x",
                "lineage",
                "SELECT a FROM `{{ t }}`");
    assertThat(run.json().get("reads").toString()).isEqualTo("[\"x\"]");
  }

  @Test
  void aBadFileCostsOnlyItself() {
    Cli.Run run =
        Cli.in(folder)
            .file("good.sql", "SELECT a FROM t")
            .file("bad.sql", "SELECT (a FROM t")
            .run("--format", "json", "lineage", ".", "gone.sql");
    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.json().get("reads").toString()).isEqualTo("[\"t\"]");
    assertThat(run.json().get("errors").findValuesAsText("file"))
        .containsExactly("gone.sql", "bad.sql");
    assertThat(run.err()).contains("bad.sql:1:", "1 | SELECT (a FROM t", "^");
  }

  @Test
  void waitsForAPasteOnATerminal() {
    Cli.Run run = Cli.in(folder).onTerminal().stdin("SELECT a FROM t WHERE b = 1").run("assess");
    assertThat(run.err()).contains("Paste the SQL");
    assertThat(run.exit()).isZero();
  }

  @Test
  void showsProgressOnlyOnATerminal() {
    Cli cli = Cli.in(folder);
    for (int i = 0; i < 200; i++) {
      cli.file(i + ".sql", "SELECT 1");
    }
    assertThat(cli.run("lint", ".").err()).doesNotContain("\r");
    assertThat(cli.onTerminal().run("lint", ".").err()).contains("\r\033[K");
  }

  @Test
  void completionKnowsCommandsOptionsAndChoices() {
    assertThat(Cli.in(folder).run("completion").out())
        .contains("complete -F", "_picocli_sqlwright_catalog_build", "--fail-on", "snowflake");
  }

  @ParameterizedTest
  @CsvSource({
    "Broken pipe,141,''",
    "No space left on device,2,'error: the output cannot be written: No space left on device'"
  })
  void outputThatCannotBeWrittenIsNeverSuccess(String cause, int exit, String message) {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(cause);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Environment environment =
        new Environment(folder, Map.of(), InputStream.nullInputStream(), broken, err, "");
    assertThat(Main.run(List.of("lineage", "SELECT a FROM t"), environment)).isEqualTo(exit);
    assertThat(err.toString(UTF_8).strip()).isEqualTo(message);
  }
}
