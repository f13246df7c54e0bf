package dev.sqlwright.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the days counted for random filters with those that pass when each day is tried. */
class DayCountTest {
  private static final LocalDate START = LocalDate.of(2023, 12, 10);
  private static final int SPAN = 100;

  private record Filter(String sql, IntPredicate passes) {}

  private final Random random = new Random(6);

  private Filter filter(int depth, DateTimeFormatter format) {
    int a = random.nextInt(SPAN);
    int b = Math.min(SPAN - 1, a + random.nextInt(40));
    String first = format.format(START.plusDays(a));
    String second = format.format(START.plusDays(b));
    int shape = depth == 0 ? random.nextInt(7) : 4 + random.nextInt(8);
    if (shape < 7) {
      return switch (shape) {
        case 0 -> new Filter("day > " + first, day -> day > a);
        case 1 -> new Filter(first + " >= day", day -> day <= a);
        case 2 -> new Filter("day < " + first, day -> day < a);
        case 3 -> new Filter("day <> " + first, day -> day != a);
        case 4 -> new Filter("day IN (" + first + ", " + second + ")", day -> day == a || day == b);
        default ->
            new Filter("day BETWEEN " + first + " AND " + second, day -> day >= a && day <= b);
      };
    }
    Filter left = filter(depth - 1, format);
    Filter right = filter(depth - 1, format);
    return switch (shape) {
      case 7 -> new Filter("NOT (" + left.sql + ")", left.passes.negate());
      case 8, 9 ->
          new Filter("(" + left.sql + " AND " + right.sql + ")", left.passes.and(right.passes));
      default ->
          new Filter("(" + left.sql + " OR " + right.sql + ")", left.passes.or(right.passes));
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"YYYY-MM-dd|''yyyy-MM-dd''", "YYYYMMDD|yyyyMMdd", "\"\"|'DATE '''yyyy-MM-dd''"})
  void theCountIsExact(String pattern, String literal) {
    Sqlwright sqlwright = PartitionCasesTest.declaring("trino t:day:" + pattern + ":1");
    for (int i = 0; i < 1000; i++) {
      Filter filter = filter(3, DateTimeFormatter.ofPattern(literal, Locale.ROOT));
      long days = IntStream.range(0, SPAN).filter(filter.passes).count();
      boolean open = filter.passes.test(-1) || filter.passes.test(SPAN);
      assertThat(sqlwright.partitions("SELECT 1 FROM t WHERE " + filter.sql).violations())
          .as(filter.sql)
          .extracting(one -> one.violation() + " " + one.days())
          .isEqualTo(
              open
                  ? List.of("NO_FINITE_RANGE null")
                  : days > 1 ? List.of("EXCESSIVE_DATE_RANGE " + days) : List.of());
    }
  }
}
