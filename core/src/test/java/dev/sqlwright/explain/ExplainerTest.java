package dev.sqlwright.explain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.explain.ExplainOptions;
import dev.sqlwright.api.explain.Explanation;
import dev.sqlwright.api.explain.Language;
import dev.sqlwright.api.explain.Step;
import dev.sqlwright.dialect.Dialect;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainerTest {
  private static final Sqlwright SQLWRIGHT = Sqlwright.builder().build();

  private static List<Step> steps(String sql) {
    Explanation explanation = SQLWRIGHT.explain(sql);
    assertThat(explanation.errors()).isEmpty();
    return explanation.statements().get(explanation.statements().size() - 1).steps();
  }

  private static Step last(String sql) {
    List<Step> steps = steps(sql);
    return steps.get(steps.size() - 1);
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.rangeClosed(1, count).mapToObj(part).collect(joining(separator));
  }

  @ParameterizedTest
  @CsvFileSource(resources = "sentences.txt", delimiterString = " ==> ", quoteCharacter = '~')
  void tellsTheLastStep(String sql, String sentences) {
    assertThat(String.join(" ", last(sql).operations())).contains(sentences);
  }

  @Test
  void stepsFollowTheDataAndKeepTheirOwnText() {
    List<Step> steps =
        steps(
            """
            WITH orders (id) AS (SELECT order_id FROM orders), idle AS (SELECT 1)
            SELECT d.id FROM (SELECT id FROM orders) d WHERE id IN (SELECT id FROM vip)""");
    assertThat(steps)
        .extracting(Step::name)
        .containsExactly("orders", "idle", "d", "subquery 1", "result");
    assertThat(steps.get(0).inputs()).extracting(Step.Link::id).containsExactly("table:orders");
    assertThat(steps.get(0).outputs()).containsExactly("id");
    assertThat(steps.get(1).operations()).contains("Nothing reads this step.");
    assertThat(steps.get(2).inputs()).extracting(Step.Link::id).containsExactly("step:orders");
    assertThat(steps.get(4).sources()).containsExactly("d", "subquery 1");
    assertThat(steps.get(4).sql()).startsWith("SELECT d.id FROM");
  }

  @Test
  void aColumnPointsOneStepBackAndNeverGuessesItsTable() {
    List<Step> steps = steps("SELECT s.x + 1 AS y FROM (SELECT x FROM a, b) s");
    assertThat(steps.get(1).columns().get(0).from())
        .containsExactly(new Step.Origin("step:s", "x", true));
    assertThat(steps.get(0).columns().get(0).from())
        .containsExactly(
            new Step.Origin("table:a", "x", false), new Step.Origin("table:b", "x", false));
  }

  @Test
  void theGrainIsGivenOnlyWhenProved() {
    assertThat(last("SELECT a AS k, count(*) FROM t GROUP BY a").grain())
        .isEqualTo("one row per k");
    assertThat(last("SELECT DISTINCT * FROM t").grain()).isEqualTo("no two rows alike");
    assertThat(last("SELECT count(*) FROM t").key()).isEmpty();
    assertThat(last("CREATE TABLE t (id int PRIMARY KEY); SELECT id FROM t").grain()).isNull();
    assertThat(last("INSERT INTO u SELECT DISTINCT a FROM t").grain()).isNull();
  }

  @Test
  void verboseGivesWholeConditionsAndLists() {
    String sql =
        "SELECT %s FROM a JOIN b ON a.id = b.id AND b.x > 1 AND b.y > 2"
            .formatted(repeat(12, ", ", i -> "a.c" + i));
    assertThat(String.join(" ", last(sql).operations()))
        .contains("on id and 2 more conditions", "c8 and 4 more.");
    Explanation verbose =
        SQLWRIGHT.explain(List.of(Input.of(sql)), new ExplainOptions(true, Language.ENGLISH));
    assertThat(String.join(" ", verbose.statements().get(0).steps().get(0).operations()))
        .contains("a.id = b.id", "b.y is more than 2", "c11 and c12.");
  }

  @Test
  void aColumnNamedAfterItsTextBringsNoCommentAlong() {
    Explanation explanation =
        Sqlwright.builder()
            .dialect(Dialect.SNOWFLAKE)
            .build()
            .explain("SELECT * FROM (SELECT DISTINCT a /* secret */ + 1 FROM t)");
    assertThat(explanation.statements().get(0).summary())
        .isEqualTo("Returns one row per `\"A + 1\"` from `t`, in 2 steps.");
    assertThat(explanation.statements().get(0).steps())
        .flatExtracting(Step::operations)
        .noneMatch(text -> text.contains("SECRET"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
"""
SELECT x FROM t LATERAL VIEW explode(a) e AS x ==> each element of `a` as `x`
SELECT aggregate(a, 0, (s, x) -> s + x, s -> s) r FROM t ==> (s, x) -> s + x, s -> s)
INSERT INTO s PARTITION (dt = 1) SELECT k, n FROM t ==> Fills `dt` with `1`, `k` and `n`.
""")
  void tellsSparkStatements(String sql, String told) {
    Explanation explanation = Sqlwright.builder().dialect(Dialect.SPARK).build().explain(sql);
    assertThat(explanation.statements().get(0).steps())
        .flatExtracting(Step::sentences)
        .anyMatch(sentence -> sentence.text().contains(told));
  }

  @Test
  void aVariableIsNoVerb() {
    assertThat(
            SQLWRIGHT
                .explain(
                    "CREATE PROCEDURE p() AS $$ DECLARE n int; BEGIN n := 1; END $$ LANGUAGE plpgsql")
                .statements())
        .extracting(Explanation.Statement::verb)
        .contains("EXPRESSION")
        .doesNotContain("N");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      textBlock =
"""
SELECT DISTINCT ON (u) u, v FROM t ORDER BY u, v DESC ==> then v (highest first). Keeps only the first row for each u.
SELECT a FROM t TABLESAMPLE BERNOULLI (5) ==> Reads t (a sample, version or part of it).
INSERT INTO t (id, n) VALUES (1, 2) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n ==> query. Adds these rows to t. Fills id and n. When a row is there already, updates it: n: n + excluded.n.
WITH d AS (DELETE FROM q RETURNING *) INSERT INTO old SELECT * FROM d ==> Deletes rows of `q`. Adds rows to `old`
SELECT (SELECT max(v) FROM u WHERE u.k = t.k) FROM t ==> a single row for each outer row
""")
  void tellsPostgresStatements(String sql, String told) {
    Explanation.Statement statement =
        Sqlwright.builder().dialect(Dialect.POSTGRES).build().explain(sql).statements().get(0);
    String steps =
        statement.steps().stream()
            .map(step -> step.grain() + " " + String.join(" ", step.operations()))
            .collect(joining(" "));
    assertThat(statement.summary() + steps).contains(told);
  }

  @Test
  void aBadStatementCostsOnlyItself() {
    Explanation explanation = SQLWRIGHT.explain("SELECT 1; SELECT FROM FROM; VACUUM; CALL p()");
    assertThat(explanation.errors()).hasSize(1);
    assertThat(explanation.statements())
        .extracting(Explanation.Statement::summary)
        .containsExactly(
            "Returns a single row.",
            "Reads and writes no table.",
            "Runs SQL that cannot be seen from here.");
  }

  @Test
  void generatedSqlGetsAShortExplanation() {
    for (String sql :
        List.of(
            "SELECT a FROM t WHERE a IN (" + repeat(100_000, ",", Integer::toString) + ")",
            "SELECT a FROM t WHERE " + repeat(10_000, " OR ", i -> "a = " + i),
            repeat(5_000, " UNION ALL ", i -> "SELECT a FROM t" + i))) {
      assertThat(String.join(" ", last(sql).operations())).contains(" more").hasSizeLessThan(600);
    }
  }

  @Test
  void aCteThatIsReadTwiceIsToldOnce() {
    String chain =
        repeat(
            500,
            ", ",
            i -> "c%d AS (SELECT x.a FROM c%d x JOIN c%<d y ON x.a = y.a)".formatted(i, i - 1));
    List<Step> steps =
        steps("WITH c0 AS (SELECT DISTINCT a FROM t), " + chain + " SELECT a FROM c500");
    assertThat(steps).hasSize(502);
    assertThat(steps.get(501).grain()).isEqualTo("one row per a");
  }

  @Test
  void anyTextSurvivesACodeSpan() {
    for (String text : List.of("a", "`", "a``b`", " ` ")) {
      assertThat(CodeSpans.contents("x " + CodeSpans.of(text) + " y")).containsExactly(text);
    }
  }

  @Test
  void languagesGoByNameOrCode() {
    assertThat(List.of("zh", "ZH-cn", "zh_TW.UTF-8", "Chinese", "简体中文"))
        .allMatch(name -> Language.of(name) == Language.CHINESE);
    assertThat(List.of("en", "French", "")).allMatch(name -> Language.of(name) == Language.ENGLISH);
  }
}
