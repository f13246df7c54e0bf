package dev.sqlwright.cli.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.cli.Cli;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineageClientUtils;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunEventsTest {
  @TempDir Path folder;

  private Cli.Run run(String sql, String... options) {
    return Cli.in(folder)
        .file("load.sql", sql)
        .run(
            Stream.concat(
                    Stream.of("lineage", "load.sql", "--format", "openlineage"), Stream.of(options))
                .toArray(String[]::new));
  }

  private static List<RunEvent> events(Cli.Run run) {
    return run.out().lines().map(OpenLineageClientUtils::runEventFromJson).toList();
  }

  private static List<String> described(List<OpenLineage.InputField> fields) {
    return fields.stream()
        .map(
            field ->
                field.getName()
                    + "."
                    + field.getField()
                    + field.getTransformations().stream()
                        .map(how -> " " + how.getType() + "/" + how.getSubtype())
                        .collect(Collectors.joining()))
        .toList();
  }

  @Test
  void columnsAndRowsOfAWrite() {
    Cli.Run run =
        run(
            """
            CREATE TABLE mart.totals AS
            SELECT c.region, SUM(o.amount) AS total FROM orders o JOIN crm.customers c ON c.id = o.buyer
            WHERE o.paid GROUP BY 1""",
            "--namespace",
            "redshift://main.eu-west-1:5439",
            "--database",
            "dw");

    assertThat(run.err()).isEmpty();
    RunEvent event = events(run).get(0);
    assertThat(event.getEventType()).isEqualTo(RunEvent.EventType.COMPLETE);
    assertThat(event.getJob().getName()).isEqualTo("load.sql:mart.totals");
    assertThat(event.getInputs())
        .extracting(input -> input.getNamespace() + " " + input.getName())
        .containsExactly(
            "redshift://main.eu-west-1:5439 dw.crm.customers",
            "redshift://main.eu-west-1:5439 dw.public.orders");
    var facet = event.getOutputs().get(0).getFacets().getColumnLineage();
    var columns = facet.getFields().getAdditionalProperties();
    assertThat(described(columns.get("region").getInputFields()))
        .containsExactly("dw.crm.customers.region DIRECT/IDENTITY");
    assertThat(described(columns.get("total").getInputFields()))
        .containsExactly("dw.public.orders.amount DIRECT/AGGREGATION");
    assertThat(described(facet.getDataset()))
        .containsExactlyInAnyOrder(
            "dw.public.orders.paid INDIRECT/FILTER",
            "dw.crm.customers.id INDIRECT/JOIN",
            "dw.public.orders.buyer INDIRECT/JOIN",
            "dw.crm.customers.region INDIRECT/GROUP_BY");
  }

  @Test
  void eachDialectOfAMixedRepositoryHasItsOwnNamespace() {
    Cli.in(folder)
        .file(".sqlwright.toml", "[dialects]\n'bq.sql' = 'bigquery'")
        .file("bq.sql", "SELECT a FROM d.t");

    assertThat(events(run("SELECT a FROM s.t", "bq.sql", "--namespace", "redshift://c.r:5439")))
        .extracting(event -> event.getInputs().get(0).getNamespace())
        .containsExactly("redshift://c.r:5439", "bigquery");
  }

  @Test
  void aTempTableIsNamedAfterItsFileAndJobsAreDistinct() {
    List<RunEvent> events =
        events(
            run(
                "CREATE TEMP TABLE s AS SELECT a FROM t; GRANT ALL ON t TO u;"
                    + " INSERT INTO x SELECT a FROM s; INSERT INTO x SELECT a FROM t"));

    assertThat(events)
        .extracting(event -> event.getJob().getName())
        .containsExactly("load.sql:s", "load.sql:x", "load.sql:x:2");
    assertThat(events.get(0).getOutputs().get(0).getName()).isEqualTo("s@load.sql");
    assertThat(events.get(1).getInputs().get(0).getName()).isEqualTo("s@load.sql");
  }

  @ParameterizedTest
  @CsvSource({
    "redshift, redshift://unknown d.s.t, true",
    "bigquery, bigquery d.s.t, false",
    "snowflake, snowflake://unknown D.S.T, true"
  })
  void namesFollowTheDialect(String dialect, String expected, boolean noted) {
    Cli.Run run = run("SELECT a FROM d.s.t", "--dialect", dialect);

    OpenLineage.InputDataset input = events(run).get(0).getInputs().get(0);
    assertThat(input.getNamespace() + " " + input.getName()).isEqualTo(expected);
    assertThat(run.err().contains("--namespace")).isEqualTo(noted);
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:redshift://main.c1x.us-east-1.redshift.amazonaws.com:5440/dw?password=x, redshift://main.us-east-1:5440",
    "jdbc:redshift:iam://main:eu-west-1/dw, redshift://main.eu-west-1:5439",
    "jdbc:postgresql://db.internal/dw, postgres://db.internal:5432"
  })
  void theNamespaceOfAUrl(String url, String namespace) {
    assertThat(DatasetNames.namespaceOf(url)).isEqualTo(namespace);
  }
}
