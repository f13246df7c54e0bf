package dev.sqlwright.joins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.joins.JoinReport;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.config.Dependency;
import dev.sqlwright.config.Settings;
import dev.sqlwright.estimate.Rides;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinAdvisorTest {
  private static final Sqlwright SQLWRIGHT = Sqlwright.builder().catalog(Rides.CATALOG).build();

  private static final String ON_TRIP =
      "SELECT 1 FROM trips t LEFT JOIN ratings r ON r.trip_id = t.trip_id";

  private static JoinReport joins(String sql) {
    JoinReport report = SQLWRIGHT.joins(sql);
    assertThat(report.errors()).isEmpty();
    return report;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DS_DIST_NONE      | paid JOIN riders ON who = rider_id
          DS_DIST_NONE      | trips FULL JOIN riders USING (rider_id)
          DS_DIST_NONE      | trips t, riders r WHERE t.rider_id = r.rider_id(+)
          DS_DIST_NONE      | trips t, riders r WHERE (t.rider_id = r.rider_id AND fare > 1) OR (t.rider_id = r.rider_id AND tier = 'a')
          DS_DIST_NONE      | trips WHERE rider_id IN (SELECT rider_id FROM riders)
          DS_DIST_NONE      | trips t WHERE NOT EXISTS (SELECT 1 FROM riders r WHERE r.rider_id = t.rider_id)
          DS_DIST_NONE      | riders r WHERE 1 < (SELECT sum(fare) FROM trips t WHERE r.rider_id = t.rider_id)
          DS_DIST_NONE      | riders JOIN (SELECT rider_id FROM trips UNION ALL SELECT rider_id FROM ratings) u USING (rider_id)
          DS_DIST_NONE      | riders JOIN (SELECT DISTINCT rider_id FROM trips) u USING (rider_id)
          DS_DIST_NONE      | riders JOIN (SELECT rider_id, rank() OVER (PARTITION BY rider_id ORDER BY fare) FROM trips) u USING (rider_id)
          DS_DIST_ALL_NONE  | cities c RIGHT JOIN trips t ON c.city_id = t.city_id
          DS_DIST_ALL_NONE  | cities c LEFT JOIN trips t ON c.city_id = t.city_id WHERE fare > 0
          DS_DIST_ALL_NONE  | trips JOIN tariffs USING (city_id)
          DS_DIST_ALL_NONE  | nowhere n JOIN cities c ON n.city_id = c.city_id
          DS_DIST_INNER     | payments JOIN ratings USING (trip_id)
          DS_DIST_INNER     | ratings LEFT JOIN payments USING (trip_id)
          DS_DIST_OUTER     | trips JOIN payments USING (trip_id)
          DS_DIST_OUTER     | riders r LEFT JOIN trips t ON r.rider_id = t.driver_id
          DS_BCAST_INNER    | days d LEFT JOIN trips t ON d.day_id = t.day_id WHERE fare > 0
          DS_BCAST_INNER    | trips t JOIN riders r ON t.rider_id = r.rider_id OR t.city_id = r.city_id
          DS_BCAST_INNER    | riders JOIN imports USING (rider_id)
          DS_DIST_BOTH      | trips t RIGHT JOIN days d ON d.day_id = t.day_id
          DS_DIST_BOTH      | trips JOIN lake.pings USING (trip_id)
          DS_DIST_ALL_NONE  | trips t JOIN zones z ON z.city_id = t.city_id
          UNKNOWN           | trips t JOIN nowhere n ON n.id = t.trip_id
          DS_DIST_NONE DS_DIST_NONE | trips t JOIN riders r ON t.rider_id = r.rider_id LEFT JOIN ratings g ON g.rider_id = r.rider_id
          DS_DIST_OUTER DS_DIST_INNER | trips t LEFT JOIN payments p ON t.trip_id = p.trip_id LEFT JOIN ratings g ON g.trip_id = t.trip_id
          """)
  void predictsMovement(String labels, String from) {
    assertThat(joins("SELECT 1 FROM " + from).joins())
        .extracting(JoinReport.Join::movement)
        .containsExactly(labels.split(" ", -1));
  }

  @Test
  void unnestingIsNoJoin() {
    assertThat(joins("SELECT i FROM orders o, o.items i").joins()).isEmpty();
  }

  @Test
  void anAssumedSizeIsSaidAndGivesNoBytes() {
    JoinReport.Join join = joins("SELECT 1 FROM trips JOIN unsized USING (trip_id)").joins().get(0);

    assertThat(join.reason()).contains("sizes are assumed");
    assertThat(join.bytes()).isNull();
  }

  @Test
  void theCureChangesTheSideThatMoves() {
    assertThat(cure("trips JOIN drivers USING (driver_id)").cureSql())
        .isEqualTo("ALTER TABLE public.drivers ALTER DISTSTYLE ALL;");
    assertThat(cure("trips JOIN payments USING (trip_id)").cureSql())
        .isEqualTo("ALTER TABLE public.trips ALTER DISTSTYLE KEY DISTKEY trip_id;");
    assertThat(cure("trips JOIN lake.pings USING (trip_id)").cureSql()).isNull();
    assertThat(cure("trips JOIN days USING (day_id)").cure()).startsWith("None is needed");
    assertThat(cure("trips JOIN riders USING (rider_id)").cure()).isNull();
  }

  private static JoinReport.Join cure(String from) {
    return joins("SELECT 1 FROM " + from).joins().get(0);
  }

  @Test
  void theCheckQueryFindsSplitAndNullKeys() throws SQLException {
    JoinReport.Finding finding = joins(ON_TRIP).findings().get(0);
    List<Integer> broken = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE SCHEMA public; USE public;
          CREATE TABLE trips (trip_id int, rider_id int);
          CREATE TABLE ratings (trip_id int, rider_id int);
          INSERT INTO trips VALUES (1, 10), (2, 10), (3, 10), (4, NULL), (NULL, 10);
          INSERT INTO ratings VALUES (1, 10), (2, 11), (3, NULL), (4, NULL), (NULL, 11);
          """);
      try (ResultSet rows = statement.executeQuery(finding.checkQuery())) {
        while (rows.next()) {
          broken.add(rows.getInt(1));
        }
      }
    }

    assertThat(finding.name()).isEqualTo("declare-dependency");
    assertThat(broken).containsExactlyInAnyOrder(2, 3, 4);
  }

  @Test
  void onlyADependencyThatCoversBothTablesCounts() {
    assertThat(findingWith(TableName.of("trips"), TableName.of("ratings")))
        .isEqualTo("dependency-declared");
    assertThat(findingWith(TableName.of("trips"))).isEqualTo("declare-dependency");
  }

  private static String findingWith(TableName... tables) {
    Dependency dependency =
        new Dependency(List.of(tables), List.of("trip_id"), List.of("rider_id"));
    Settings settings = Settings.DEFAULT.withDependencies(List.of(dependency));
    return SQLWRIGHT.toBuilder().settings(settings).build().joins(ON_TRIP).findings().get(0).name();
  }

  @Test
  void theKeyAndAnotherColumnIsFlagged() {
    JoinReport report = joins(ON_TRIP + " AND r.rider_id = t.rider_id");

    assertThat(report.joins().get(0).movement()).isEqualTo("DS_DIST_NONE");
    assertThat(report.findings())
        .extracting(JoinReport.Finding::name)
        .containsExactly("key-plus-column");
    assertThat(joins("SELECT 1 FROM trips JOIN riders USING (rider_id)").findings()).isEmpty();
  }

  @Test
  void anOuterJoinMadeInnerIsNoticed() {
    String left = "SELECT 1 FROM trips t LEFT JOIN riders r ON r.rider_id = t.rider_id WHERE ";

    assertThat(joins(left + "fare > 0 AND r.tier = 'a'").findings().get(0).message())
        .contains("r.tier = 'a'", "LEFT JOIN into an inner join");
    assertThat(joins(left + "r.tier IS NULL").findings()).isEmpty();
  }

  @Test
  void aMisspeltColumnIsAnErrorAndNoNestedLoop() {
    JoinReport report =
        SQLWRIGHT.joins("SELECT 1 FROM trips t JOIN riders r ON r.ridr = t.rider_id");

    assertThat(report.joins()).isEmpty();
    assertThat(report.errors()).hasSize(1);
  }

  @Test
  void thousandsOfJoinsAndDoublingCtesAreEachReportedOnce() {
    StringBuilder star = new StringBuilder("SELECT 1 FROM trips t");
    StringBuilder chain = new StringBuilder("WITH c0 AS (SELECT rider_id FROM riders)");
    for (int i = 1; i <= 2000; i++) {
      star.append(i % 2 == 0 ? " LEFT" : "").append(" JOIN riders r").append(i);
      star.append(" ON t.rider_id = r").append(i).append(".rider_id");
      chain.append(", c").append(i).append(" AS (SELECT a.rider_id FROM c").append(i - 1);
      chain.append(" a JOIN c").append(i - 1).append(" b ON a.rider_id = b.rider_id)");
    }

    for (String sql : List.of(star.toString(), chain + " SELECT * FROM c2000")) {
      assertThat(joins(sql).joins())
          .hasSize(2000)
          .allMatch(j -> j.movement().equals("DS_DIST_NONE"));
    }
  }
}
