package dev.sqlwright.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.partition.PartitionResult;
import dev.sqlwright.api.partition.Violation;
import dev.sqlwright.api.scancost.TableCost;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties of random queries. The seeds are fixed, so a failure can be run again. */
class AgreementTest {
  private static final int TABLES = 40;

  /** Writes queries in which each scan has a table of its own, since cost reports by table. */
  private static final class Queries {
    private final Random random;
    private final List<String> ctes = new ArrayList<>();
    private int tables;

    Queries(long seed) {
      random = new Random(seed);
    }

    String statement() {
      String query = query(3);
      String with = ctes.isEmpty() ? "" : "WITH " + String.join(", ", ctes) + " ";
      return pick("", "", "INSERT INTO sink ", "CREATE TABLE sink AS ") + with + query;
    }

    /** A query of the columns day and k. */
    private String query(int depth) {
      String from = " FROM " + item(depth) + " a";
      String where = random.nextInt(3) == 0 ? "" : " WHERE " + condition("a", 2);
      return switch (depth == 0 ? 0 : random.nextInt(10)) {
        case 1 -> "SELECT a.day, MAX(a.k) AS k" + from + where + " GROUP BY a.day";
        case 2 -> "SELECT MAX(a.day) AS day, a.k" + from + where + " GROUP BY a.k";
        case 3 ->
            "SELECT a.day, SUM(a.k) OVER (PARTITION BY a."
                + pick("day", "k")
                + ") AS k"
                + from
                + where;
        case 4 ->
            "SELECT a.day, a.k"
                + from
                + where
                + " UNION ALL SELECT b.day, b.k FROM "
                + item(depth)
                + " b";
        case 5, 6 ->
            "SELECT "
                + pick("a", "b")
                + ".day, a.k"
                + from
                + pick(" ", " LEFT ", " RIGHT ", " FULL ")
                + "JOIN "
                + item(depth)
                + " b ON "
                + pick("a.k = b.k", "a.day = b.day")
                + " AND "
                + condition(pick("a", "b"), 1)
                + where;
        case 7 ->
            "SELECT a.day, a.k"
                + from
                + " WHERE "
                + condition("a", 1)
                + pick(" AND ", " AND NOT ", " OR ")
                + "EXISTS (SELECT 1 FROM "
                + item(depth)
                + " b WHERE b.day = a.day)";
        case 8 -> "SELECT a.day, (SELECT MAX(b.k) FROM " + item(depth) + " b) AS k" + from + where;
        default ->
            "SELECT "
                + pick("", "DISTINCT ")
                + "a.day, a.k"
                + from
                + where
                + pick("", "", " LIMIT 5");
      };
    }

    private String item(int depth) {
      int shape = depth == 0 ? 0 : random.nextInt(5);
      if (shape == 1) {
        return "(" + query(depth - 1) + ")";
      } else if (shape == 2) {
        String body = query(depth - 1);
        ctes.add("c" + ctes.size() + " AS (" + body + ")");
        return "c" + (ctes.size() - 1);
      }
      return shape == 3 && !ctes.isEmpty() ? "c" + random.nextInt(ctes.size()) : "t" + tables++;
    }

    private String condition(String alias, int depth) {
      String day = alias + ".day";
      return switch (random.nextInt(depth == 0 ? 4 : 7)) {
        case 0, 1 ->
            day
                + pick(" = ", " = ", " >= ", " < ", " <> ")
                + pick("DATE '2024-03-05'", "CURRENT_DATE", "?", "(SELECT MAX(d) FROM marks)");
        case 2 -> pick(alias + ".k = 1", "1 = 1", "1 = 0", day + " IS NULL", day + " = " + day);
        case 3 -> pick("EXTRACT(YEAR FROM ", "EXTRACT(MONTH FROM ") + day + ") = 3";
        case 4 -> "NOT (" + condition(alias, depth - 1) + ")";
        default ->
            "("
                + condition(alias, depth - 1)
                + pick(" AND ", " OR ")
                + condition(alias, depth - 1)
                + ")";
      };
    }

    private String pick(String... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"redshift", "bigquery", "trino"})
  void theCheckTheRuleAndCostAgreeOnWhichScansNothingRestricts(String dialect) {
    Sqlwright sqlwright =
        PartitionCasesTest.declaring(
            dialect
                + IntStream.range(0, TABLES)
                    .mapToObj(i -> " t" + i + ":day")
                    .collect(Collectors.joining()));
    int scans = 0;
    int unrestricted = 0;
    for (int seed = 0; seed < Integer.getInteger("cases", 1000); seed++) {
      String sql = new Queries(seed).statement();
      PartitionResult checked = sqlwright.partitions(sql);
      assertThat(checked.errors()).as(sql).isEmpty();
      List<String> missing =
          checked.violations().stream()
              .filter(one -> one.violation() == Violation.Kind.MISSING_DAY_FILTER)
              .map(Violation::table)
              .toList();
      assertThat(sqlwright.lint(sql).findings())
          .as(sql)
          .filteredOn(
              one ->
                  one.rule().equals("partition-filter-missing")
                      && one.message().contains("nothing restricts"))
          .extracting(one -> one.message().substring(0, one.message().indexOf(' ')))
          .containsExactlyInAnyOrderElementsOf(missing);
      assertThat(sqlwright.cost(sql).tables())
          .as(sql)
          .filteredOn(one -> one.partitions() == TableCost.Partitions.UNRESTRICTED)
          .extracting(TableCost::table)
          .containsExactlyInAnyOrderElementsOf(missing);
      scans += checked.scans();
      unrestricted += missing.size();
    }
    assertThat(unrestricted).isBetween(scans / 4, scans * 3 / 4);
  }
}
