package dev.sqlwright.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.Layout.DistStyle;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.text.Source;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostModelTest {
  private static final class Model {
    final Facts facts;
    final Estimates estimates;
    final CostModel costs;

    Model(Dialect dialect, String sql) {
      BoundScript script = Binder.bind(Source.of("q", sql), dialect, Rides.CATALOG);
      assertThat(script.errors()).isEmpty();
      facts = new Facts(script.statements().get(0), dialect);
      estimates = new Estimates(facts);
      costs = new CostModel(facts, estimates);
    }

    Relation.Scan scan(int position) {
      return Trees.only(Relation.Scan.class, facts.relations()).get(position);
    }

    Column column(int scan, String name) {
      return scan(scan).columns().stream().filter(c -> c.name().equals(name)).findFirst().get();
    }

    Cost original() {
      return costs.query(Map.of());
    }

    Cost with(Relation relation, Staged stage) {
      IdentityHashMap<Relation, Staged> staged = new IdentityHashMap<>();
      staged.put(relation, stage);
      return costs.query(staged);
    }
  }

  private static Model redshift(String sql) {
    return new Model(Dialect.REDSHIFT, sql);
  }

  private static Staged even(double rows) {
    return new Staged(rows, rows * 16, DistStyle.EVEN, null, List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1e7    | SELECT 1 FROM riders WHERE tier = 'a'
          2e7    | SELECT 1 FROM riders WHERE tier IN ('a', 'b')
          3e7    | SELECT 1 FROM riders WHERE tier <> 'a'
          1      | SELECT 1 FROM riders WHERE rider_id = 7
          2e8    | SELECT rider_id FROM trips GROUP BY 1
          6      | SELECT 1 FROM imports JOIN riders USING (rider_id) WHERE imports.rider_id BETWEEN 5 AND 10
          31     | SELECT 1 FROM days WHERE day BETWEEN '2024-01-01' AND dateadd(day, 30, '2024-01-01')
          1.83e6 | SELECT 1 FROM trips WHERE started_at >= '2024-01-01' AND started_at < '2024-01-02'
          1.28e7 | SELECT 1 FROM trips WHERE started_at >= current_date - interval '7 days'
          2e9    | SELECT 1 FROM trips JOIN drivers USING (driver_id)
          5e8    | SELECT 1 FROM trips t, riders r WHERE t.rider_id = r.rider_id AND tier = 'a'
          2e9    | SELECT 1 FROM trips t LEFT JOIN riders r ON t.rider_id = r.rider_id AND tier = 'a'
          5e8    | SELECT 1 FROM trips WHERE rider_id IN (SELECT rider_id FROM riders WHERE tier = 'a')
          300    | SELECT t.city_id FROM trips t JOIN cities USING (city_id) GROUP BY 1
          1      | SELECT count(*) FROM trips
          10     | SELECT 1 FROM trips LIMIT 10
          4300   | SELECT 1 FROM days UNION ALL SELECT 1 FROM cities
          """)
  void estimatesRows(double rows, String sql) {
    Model model = redshift(sql);

    assertThat(model.estimates.rows(model.facts.statement().query().root()))
        .isCloseTo(rows, withinPercentage(1));
  }

  @Test
  void whatTheCatalogOmitsStaysUnknown() {
    Model model = redshift("SELECT 1 FROM trips JOIN drivers USING (driver_id), unsized");

    assertThat(model.estimates.distinctValues(model.column(0, "driver_id"))).isEqualTo(3e6);
    assertThat(model.estimates.knowsDistinctValues(model.column(0, "fare"))).isFalse();
    assertThat(model.estimates.isSized(model.scan(0))).isTrue();
    assertThat(model.estimates.isSized(model.scan(2))).isFalse();
  }

  @Test
  void aClusterReadsOnlyTheColumnsAndBlocksThatItNeeds() {
    String year = "started_at >= '2023-01-01' AND started_at < '2024-01-01'";

    assertThat(redshift("SELECT fare FROM trips").original().scanned()).isEqualTo(2e9 * 8);
    // A third of the sorted nine tenths, and all of the unsorted tenth.
    assertThat(redshift("SELECT fare FROM trips WHERE " + year).original().scanned())
        .isCloseTo(2e9 * 16 * 0.4, withinPercentage(1));
  }

  @Test
  void oneServerReadsWholeRowsAndMovesNothing() {
    Cost cost =
        new Model(Dialect.POSTGRES, "SELECT 1 FROM trips JOIN payments USING (trip_id)").original();

    assertThat(cost.scanned()).isEqualTo(2e9 * 48 + 1.8e9 * 12);
    assertThat(cost.moved()).isZero();
  }

  @Test
  void anExternalTableCostsMoreToRead() {
    assertThat(redshift("SELECT trip_id FROM lake.pings").original().work())
        .isGreaterThan(2 * redshift("SELECT trip_id FROM payments").original().work());
  }

  @Test
  void aStageOnTheJoinKeyEndsTheMovement() {
    Model model = redshift("SELECT amount FROM trips JOIN payments USING (trip_id)");
    Staged keyed = new Staged(2e9, 16e9, DistStyle.KEY, model.column(0, "trip_id"), List.of());

    assertThat(model.original().moved()).isEqualTo(2e9 * 8);
    assertThat(model.with(model.scan(0), keyed).moved()).isZero();
    assertThat(model.costs.write(keyed, true).moved()).isEqualTo(16e9);
  }

  @Test
  void aStagesFilterIsNotAppliedTwice() {
    Model model =
        redshift("SELECT 1 FROM trips t JOIN riders r ON t.city_id = r.city_id WHERE tier = 'a'");
    IdentityHashMap<Relation, Staged> staged = new IdentityHashMap<>();
    staged.put(model.scan(1), even(1e7));

    assertThat(Movement.of(model.estimates, staged).get(0).inner().rows()).isEqualTo(1e7);
  }

  @Test
  void aCorrelatedAggregateRerunsOnOneServerOnly() {
    String sql =
        "SELECT 1 FROM days d WHERE 1 < (SELECT avg(fare) FROM trips t WHERE t.day_id = d.day_id)";

    assertThat(new Model(Dialect.POSTGRES, sql).original().scanned()).isGreaterThan(4000 * 2e9);
    assertThat(redshift(sql).original().scanned()).isLessThan(2e9 * 13);
  }

  @Test
  void aCteIsComputedOnceAndAViewForEachUse() {
    double once = redshift("SELECT who FROM paid").original().scanned();

    assertThat(redshift("SELECT who FROM paid UNION ALL SELECT who FROM paid").original().scanned())
        .isEqualTo(2 * once);
    assertThat(
            redshift(
                    "WITH p AS (SELECT who FROM paid) SELECT who FROM p UNION ALL SELECT who FROM p")
                .original()
                .scanned())
        .isEqualTo(once);
  }
}
