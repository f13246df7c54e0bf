package dev.sqlwright.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.text.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueSharesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          70     | shops WHERE region = 'north, far'
          30     | shops WHERE region IN ('south', 'east')
          90     | shops WHERE region = 'south' OR region = 'north, far'
          1      | shops WHERE region = 'west'
          40     | shops WHERE opened > '2020-1-1'
          # Dates past the statistics may have been added since.
          50     | shops WHERE opened = '2030-01-01'
          1e6    | sales WHERE amount IS NULL
          1e6    | sales WHERE amount = 0
          3e6    | sales WHERE amount BETWEEN 10 AND 35
          3e6    | sales WHERE amount < 10
          # The sales span five of the calendar's two hundred years.
          2e6    | sales JOIN days USING (day_id) WHERE year = 2000
          2e6    | sales JOIN days USING (day_id) WHERE year = 2000 AND year IN (2000, 2001)
          8.33e5 | sales JOIN days USING (day_id) WHERE month = 3
          2e6    | (SELECT year FROM sales JOIN days USING (day_id)) s WHERE year = 2000
          """)
  void estimatesRows(double rows, String from) {
    BoundStatement statement =
        Binder.bind(Source.of("q", "SELECT 1 FROM " + from), Dialect.POSTGRES, Shop.CATALOG)
            .statements()
            .get(0);
    Estimates estimates = new Estimates(new Facts(statement, Dialect.POSTGRES));
    assertThat(estimates.rows(statement.roots().get(0))).isCloseTo(rows, withinPercentage(2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "{a,b}",{0.5}       | must give a share from 0 to 1 for each
          {a},{many}          | must give a share from 0 to 1 for each
          {a},{7}             | must give a share from 0 to 1 for each
          "{a,b...","{.5,.5}" | is not a whole list
          """)
  void faultyListsAreReportedWithTheirLine(String cells, String message) {
    String header = "schema,table,column,n_distinct,most_common_vals,most_common_freqs\n";
    assertThat(Shop.with(header + "public,shops,region,2," + cells).errors())
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.line()).isEqualTo(2);
              assertThat(error.message()).contains(message);
            });
  }
}
