package dev.sqlwright.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.lineage.ImpactResult;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImpactTest {
  private static final String SCRIPT =
      """
      CREATE TABLE copied AS SELECT * FROM orders;
      CREATE TABLE doubled AS SELECT id,
        amount * 2 AS twice FROM orders;
      CREATE TABLE large AS SELECT id FROM orders WHERE amount > 9;
      CREATE TABLE ids AS SELECT id FROM orders;
      CREATE TABLE totals AS SELECT SUM(twice) AS total FROM doubled;
      CREATE TABLE counted AS SELECT COUNT(*) AS n FROM large;
      CREATE TABLE unharmed AS SELECT id FROM doubled;
      SELECT o.id FROM orders o JOIN bands b ON b.low = amount;
      SELECT id FROM orders ORDER BY amount;
      """;

  private static ImpactResult impact(String target) {
    return Sqlwright.builder().build().impact(target, List.of(Input.of(SCRIPT)));
  }

  private static List<String> shown(List<ImpactResult.Consumer> consumers) {
    return consumers.stream()
        .map(c -> c.line() + " " + c.table() + " " + c.uses() + (c.possible() ? " possible" : ""))
        .toList();
  }

  @Test
  void aColumnReachesValuesAndRows() {
    ImpactResult result = impact("orders.amount");

    assertThat(shown(result.direct()))
        .containsExactly(
            "1 copied [value] possible",
            "3 doubled [value]",
            "4 large [filter]",
            "9 null [join] possible",
            "10 null [mention]");
    assertThat(result.downstream())
        .filteredOn(consumer -> consumer.depth() > 1)
        .extracting(ImpactResult.Consumer::table)
        .containsExactly("totals", "counted");
  }

  @Test
  void aTableReachesEveryReaderAndListsItsWriters() {
    ImpactResult result = impact("DOUBLED");

    assertThat(shown(result.downstream())).containsExactly("6 totals []", "8 unharmed []");
    assertThat(shown(result.writers())).containsExactly("2 doubled []");
  }

  @Test
  void anUnknownTargetGetsTheNearestNames() {
    assertThat(impact("ordrs").errors().get(0).message()).endsWith("did you mean orders?");
    assertThat(impact("doubled.twise").errors().get(0).message())
        .endsWith("did you mean doubled.twice?");
  }
}
