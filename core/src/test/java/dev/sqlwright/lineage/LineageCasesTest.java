package dev.sqlwright.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.lineage.ColumnLineage;
import dev.sqlwright.api.lineage.LineageResult;
import dev.sqlwright.bind.Golden;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each case gives the tables read and written and, if it lists any, all columns of its last
 * statement: {@code name <- sources}, {@code ? candidates}, and {@code ~ influences} if it has one.
 */
class LineageCasesTest {
  @TestFactory
  Stream<DynamicTest> cases() {
    return Stream.of(
            "statements", "redshift", "bigquery", "postgres", "snowflake", "trino", "spark")
        .flatMap(file -> Golden.read("/lineage/" + file + ".txt").stream())
        .map(golden -> DynamicTest.dynamicTest(golden.name(), () -> check(golden)));
  }

  private static void check(Golden golden) {
    golden.bind();
    LineageResult result =
        Sqlwright.builder()
            .dialect(golden.dialect())
            .catalog(golden.catalog())
            .build()
            .lineage(golden.sql());
    List<String> lines = new ArrayList<>();
    lines.add("reads " + names(result.reads()));
    lines.add("writes " + names(result.writes()));
    if (golden.expected().contains("<-") && !result.statements().isEmpty()) {
      for (ColumnLineage column :
          result.statements().get(result.statements().size() - 1).columns()) {
        String line =
            (column.name().toLowerCase(Locale.ROOT) + " <- " + names(column.sources())).strip();
        line += column.candidates().isEmpty() ? "" : " ? " + names(column.candidates());
        lines.add(
            line + (golden.expected().contains(" ~") ? " ~ " + names(column.influences()) : ""));
      }
    }
    result.gaps().forEach(gap -> lines.add("gap " + gap.line() + ": " + gap.message()));
    result.errors().forEach(error -> lines.add("error " + error.line() + ": " + error.message()));
    assertThat(lines.stream().map(String::strip).collect(Collectors.joining("\n")))
        .as(golden.name())
        .isEqualTo(golden.expected());
  }

  private static String names(List<?> names) {
    return names.stream()
        .map(name -> name.toString().toLowerCase(Locale.ROOT))
        .sorted()
        .collect(Collectors.joining(", "));
  }
}
