package dev.sqlwright.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.partition.PartitionResult;
import dev.sqlwright.api.partition.Violation;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.config.Partition;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionCasesTest {
  private static final Map<Violation.Kind, String> WORDS =
      Map.of(
          Violation.Kind.MISSING_DAY_FILTER, "missing",
          Violation.Kind.NO_FINITE_RANGE, "open",
          Violation.Kind.DAY_FILTER_WITH_FUNCTION, "function",
          Violation.Kind.EXCESSIVE_DATE_RANGE, "long");

  @ParameterizedTest
  @ValueSource(strings = {"acceptance.txt", "edges.txt"})
  void eachCaseGetsItsViolations(String file) throws IOException {
    List<String> misses = new ArrayList<>();
    Sqlwright sqlwright = Sqlwright.builder().build();
    int cases = 0;
    for (String line :
        Files.readAllLines(Path.of("src/test/resources/dev/sqlwright/partition", file))) {
      if (line.startsWith("@ ")) {
        sqlwright = declaring(line.substring(2));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        String[] halves = line.split(" \\| ", 2);
        Set<String> found = found(sqlwright.partitions(halves[1].replace("\\n", "\n")));
        if (!found.equals(expected(halves[0], sqlwright))) {
          misses.add("\n" + found + " for " + line);
        }
        cases++;
      }
    }
    assertThat(misses).isEmpty();
    assertThat(cases).isGreaterThan(80);
  }

  /** From a dialect, and declarations as {@code table:column:pattern:max_days}. */
  static Sqlwright declaring(String header) {
    List<String> words = List.of(header.split(" ", -1));
    List<Partition> partitions = new ArrayList<>();
    for (String word : words.subList(1, words.size())) {
      String[] parts = (word + "::").split(":", -1);
      partitions.add(
          new Partition(
              TableName.parse(parts[0]),
              parts[1],
              parts[2].isEmpty() ? null : parts[2],
              parts[3].isEmpty() ? null : Integer.valueOf(parts[3])));
    }
    return Sqlwright.builder()
        .dialect(Dialect.named(words.get(0)).orElseThrow())
        .settings(Settings.DEFAULT.withPartitions(partitions))
        .build();
  }

  private static Set<String> expected(String words, Sqlwright sqlwright) {
    String first = sqlwright.settings().partitions().get(0).table().table();
    return Stream.of(words.split(" ", -1))
        .filter(word -> !word.equals("pass"))
        .map(word -> word.contains("=") ? word : first + "=" + word)
        .collect(Collectors.toSet());
  }

  private static Set<String> found(PartitionResult result) {
    Set<String> found = new TreeSet<>();
    result.errors().forEach(error -> found.add(error.message()));
    for (Violation violation : result.violations()) {
      found.add(
          TableName.parse(violation.table()).lowerTable() + "=" + WORDS.get(violation.violation()));
    }
    return found;
  }
}
