package dev.sqlwright.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.lint.Baseline;
import dev.sqlwright.api.lint.LintFinding;
import dev.sqlwright.api.lint.LintResult;
import org.junit.jupiter.api.Test;

class BaselineTest {
  private static final String OLD =
      "select * from orders o where o.status != null;\ndelete from archive;";

  private static LintResult since(String before, String after) {
    Sqlwright sqlwright = Sqlwright.builder().build();
    return Baseline.of(sqlwright.lint(before), name -> name)
        .subtractFrom(sqlwright.lint(after), name -> name);
  }

  @Test
  void survivesMovedLinesAndReformatting() {
    LintResult result =
        since(
            OLD,
            "-- Header\r\nDELETE FROM Archive;\r\n\r\nSELECT\n  *\nFROM ORDERS AS o\nWHERE (O.\"status\" /* why */ <> NULL);");
    assertThat(result.findings()).isEmpty();
    assertThat(result.baselined()).isEqualTo(3);
  }

  @Test
  void survivesOtherEditsToTheStatement() {
    assertThat(since(OLD, OLD.replace("null", "null and o.id > 5")).findings()).isEmpty();
  }

  @Test
  void aSecondCopyOfAnOldFaultIsNew() {
    assertThat(Shop.rules(since(OLD, OLD + "\ndelete from archive;")))
        .containsExactly("full-table-write");
  }

  @Test
  void ofTwoEqualFaultsTheNewOneIsShown() {
    assertThat(since(OLD, "select 1 from orders o where o.status != null;\n" + OLD).findings())
        .extracting(LintFinding::line)
        .containsExactly(1);
  }

  @Test
  void fixingOneFaultDoesNotExcuseAnother() {
    assertThat(Shop.rules(since(OLD, "select * from customers; delete from orders")))
        .containsExactly("full-table-write", "select-star");
  }
}
