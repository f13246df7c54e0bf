package dev.sqlwright.benchmarks.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.benchmarks.rewrite.Comparison.Rows;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void countsTimeoutsAtTheLimitAndNamesWhatWentWrong() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Report report = new Report(new PrintStream(out, true, UTF_8));
    Run two = new Run(2, false, null);
    Run one = new Run(1, false, null);
    report.add(
        new Comparison("a", 1, new Run(16, true, null), two, Rows.SAME, new FactRows(100, 1)));
    report.add(new Comparison("b", 1, one, two, Rows.DIFFERENT, new FactRows(5, 5)));
    report.summarise();
    assertThat(report.hasDifferentRows()).isTrue();
    assertThat(out.toString(UTF_8))
        .contains(
            "All: 17.0 s against 4.0 s, 4.25 times faster; geometric mean 2.00",
            "cut 10.0 times",
            "More than 1.2 times slower: b",
            "Originals that timed out, counted at the limit: a",
            "Different rows: b");
  }
}
