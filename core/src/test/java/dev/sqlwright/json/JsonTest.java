package dev.sqlwright.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Problem;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.config.Severity;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  record Sample(
      String text,
      Long none,
      double big,
      Severity level,
      TableName table,
      Map<String, LocalDate> days) {}

  record Failing(List<Problem> errors) {}

  @Test
  void writesRecordsByComponentName() {
    Sample sample =
        new Sample(
            "\"←\u001b",
            null,
            1.5e10,
            Severity.HIGH,
            TableName.of("s", "t"),
            Map.of("d", LocalDate.of(2024, 1, 2)));
    assertThat(Json.compact(sample))
        .isEqualTo(
            "{\"text\":\"\\\"←\\u001B\",\"none\":null,\"big\":15000000000,\"level\":\"high\",\"table\":\"s.t\",\"days\":{\"d\":\"2024-01-02\"}}");
  }

  @Test
  void putsMoreErrorsFirst() {
    assertThat(
            Json.compact(
                new Failing(List.of(Problem.at("own", 1, "m"))),
                List.of(Problem.at("more", 0, "m"))))
        .containsSubsequence("\"more\"", "\"own\"");
  }
}
