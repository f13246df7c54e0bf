package dev.sqlwright.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.lint.LintResult;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuppressionsTest {
  private static List<String> rules(String sql) {
    return Shop.rules(Sqlwright.builder().build().lint(sql));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM a -- sqlwright: ignore[select-star]",
        "SELECT * FROM a; -- sqlwright: ignore[equals-null, select-star] kept for the export",
        "SELECT * /* sqlwright: ignore */ FROM a",
        "-- sqlwright: ignore[select-star]\r\n-- The export wants them all.\r\n\r\nSELECT * FROM a",
        "SELECT x,\n  -- sqlwright: ignore[select-star]\n  *\nFROM a",
        "SELECT * FROM a -- SQLWRIGHT:ignore[Select-Star]",
        "SELECT * FROM a -- sqlwright: ignore -- the export wants them all",
        "-- sqlwright: ignore[full-table-write]\nDELETE\nFROM a",
        "-- sqlwright: ignore[cartesian-join]\nSELECT 1\nFROM a,\n b",
        "CREATE PROCEDURE p() AS $$ BEGIN\nDELETE FROM a; -- sqlwright: ignore\nEND; $$ LANGUAGE plpgsql"
      })
  void aCommentSilencesItsFinding(String sql) {
    LintResult result = Sqlwright.builder().build().lint(sql);
    assertThat(Shop.rules(result)).isEmpty();
    assertThat(result.suppressed()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM a -- sqlwright: ignore[equals-null]",
        "SELECT * FROM a -- sqlwright: ignore[equals-null] but not select-star",
        "SELECT * FROM a WHERE x = '-- sqlwright: ignore'",
        "SELECT * FROM a; -- sqlwright: ignore\nSELECT * FROM a",
        "-- sqlwright: ignore\nSELECT * FROM a;\nSELECT * FROM a",
        "-- sqlwright: ignore[select-star]\nSELECT * FROM a\nUNION ALL SELECT * FROM b"
      })
  void itSilencesNoOther(String sql) {
    assertThat(rules(sql)).containsExactly("select-star");
  }
}
