package dev.sqlwright.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import dev.sqlwright.work.DeepStack;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT     | (                  | 1        | )
          SELECT     | f(                 | 1        | )
          SELECT     | NOT                | a        | ''
          SELECT     | -                  | a        | ''
          SELECT     | CASE WHEN a THEN   | 1        | END
          SELECT     | ARRAY[             | 1        | ]
          SELECT     | f(x -> x.y(        | 1        | ))
          SELECT a:: | ARRAY<             | INT      | >
          ''         | SELECT * FROM (    | SELECT 1 | )
          ''         | WITH a AS (        | SELECT 1 | ) SELECT 1
          ''         | EXPLAIN            | SELECT 1 | ''
          ''         | BEGIN              | SELECT 1 | ; END
          """)
  void nesting(String start, String open, String middle, String close) {
    for (int depth : new int[] {Limits.NESTING / 2 - 1, Limits.NESTING + 1}) {
      String sql = start + (" " + open).repeat(depth) + " " + middle + (" " + close).repeat(depth);
      Script script = parse(sql);
      if (depth < Limits.NESTING) {
        assertThat(script.errors()).isEmpty();
      } else {
        assertThat(script.errors().get(0).message())
            .isEqualTo("the statement is nested deeper than the limit of 10,000 levels");
      }
    }
  }

  @Test
  void chains() {
    assertThat(parse("SELECT a" + " + a".repeat(Limits.CHAIN)).errors()).isEmpty();
    String limit = "100,000 operators or joins in one chain";
    assertTooLong("SELECT a" + " + a".repeat(Limits.CHAIN + 1), limit);
    assertTooLong("SELECT a" + "::int".repeat(Limits.CHAIN + 1), limit);
    assertTooLong("SELECT 1 FROM t" + " CROSS JOIN t".repeat(Limits.CHAIN + 1), limit);
  }

  @Test
  void listsAreNotChains() {
    assertThat(parse("SELECT a" + " OR a".repeat(Limits.CHAIN + 1)).errors()).isEmpty();
    assertThat(parse("SELECT 1" + " UNION SELECT 1".repeat(Limits.CHAIN + 1)).errors()).isEmpty();
  }

  @Test
  void size() {
    assertTooLong(
        "SELECT 1" + ",1".repeat(Limits.STATEMENT_TOKENS / 2 + 1),
        String.format(Locale.ROOT, "%,d tokens", Limits.STATEMENT_TOKENS));
    assertTooLong(
        "SELECT '" + "x".repeat(Limits.STATEMENT_CHARACTERS) + "'", "16,777,216 characters");
  }

  private static void assertTooLong(String sql, String limit) {
    Script script = parse(sql + "; SELECT 2");
    assertThat(script.errors()).hasSize(1);
    assertThat(script.errors().get(0).message())
        .startsWith("the statement is longer than the limit of " + limit);
    assertThat(script.statements()).hasSize(1);
  }

  private static Script parse(String sql) {
    return DeepStack.call(() -> Parser.parse(Source.of("test", sql), Dialect.SPARK));
  }
}
