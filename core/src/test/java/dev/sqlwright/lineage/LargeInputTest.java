package dev.sqlwright.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.lineage.ColumnLineage;
import dev.sqlwright.api.lineage.LineageOptions;
import dev.sqlwright.api.lineage.LineageResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Inputs that would never finish if work doubled at each step. A bar separates files. */
class LargeInputTest {
  private static final String TWICE = "SELECT x.a + y.a AS a FROM s# x, s# y";

  /** The pattern for each step, with {@code #} for its number and {@code @} for the next. */
  private static String each(int steps, String pattern, String separator) {
    return IntStream.range(0, steps)
        .mapToObj(i -> pattern.replace("#", "" + i).replace("@", "" + (i + 1)))
        .collect(Collectors.joining(separator));
  }

  static Stream<Named<String>> inputs() {
    String view = "CREATE VIEW s0 AS SELECT a FROM t";
    return Stream.of(
        Named.of("IN list", "SELECT a FROM t WHERE k IN (" + each(100_000, "#", ",") + ")"),
        Named.of("OR chain", "SELECT a FROM t WHERE " + each(10_000, "k = #", " OR ")),
        Named.of("UNION", each(5_000, "SELECT a FROM t", " UNION ALL ")),
        Named.of("aliases", "SELECT a AS x0, " + each(1_000, "x# + x# AS x@", ", ") + " FROM t"),
        Named.of(
            "CTEs",
            "WITH s0 AS (SELECT a FROM t), "
                + each(1_000, "s@ AS (" + TWICE + ")", ", ")
                + " SELECT a FROM s1000"),
        Named.of("views", view + ";" + each(1_000, "CREATE VIEW s@ AS " + TWICE, ";")),
        Named.of("files", view + "|" + each(1_000, "CREATE VIEW s@ AS SELECT * FROM s#", "|")),
        Named.of(
            "files that append to one table",
            each(500, "INSERT INTO log (a) SELECT t.a + log.a FROM t, log", "|")));
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void tracesToTheBaseColumn(String files) {
    List<Input> inputs = new ArrayList<>();
    for (String sql : files.split("\\|", -1)) {
      inputs.add(Input.of(inputs.size() + ".sql", sql));
    }
    Sqlwright sqlwright = Sqlwright.builder().build();

    LineageResult result = sqlwright.lineage(inputs, LineageOptions.DEFAULT);

    assertThat(result.errors()).isEmpty();
    List<ColumnLineage> last = result.statements().get(result.statements().size() - 1).columns();
    assertThat(last.get(last.size() - 1).sources()).hasToString("[t.a]");
    assertThat(sqlwright.impact("t.a", inputs).downstream()).hasSameSizeAs(result.statements());
  }
}
