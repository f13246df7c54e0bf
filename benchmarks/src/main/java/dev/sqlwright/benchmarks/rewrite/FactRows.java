package dev.sqlwright.benchmarks.rewrite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.decompose.Stage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;

/**
 * The fact rows that reach the query's joins, before and after. Each scan of a fact table, or of a
 * stage that narrows one, counts with the rows that PostgreSQL expects its own filter to leave. The
 * key matches that fill such a stage are the narrowing itself, and are not counted as joins.
 */
record FactRows(double original, double staged) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Makes each scan a whole one, in one process, so that its rows are those of the table. */
  private static final String PLAIN_SCANS =
      """
      SET max_parallel_workers_per_gather = 0; SET enable_indexscan = off;
      SET enable_bitmapscan = off; SET enable_indexonlyscan = off""";

  static FactRows count(Connection connection, String original, Decomposition script)
      throws SQLException, IOException {
    try (Statement statement = connection.createStatement()) {
      for (Stage stage : script.stages()) {
        statement.execute("CREATE TEMP TABLE " + stage.name() + " AS " + stage.select());
        statement.execute("ANALYZE " + stage.name());
      }
      statement.execute(PLAIN_SCANS);
      Set<String> facts = new HashSet<>(TpcdsDatabase.FACT_TABLES);
      double staged = 0;
      for (Stage stage : script.stages()) {
        if (stage.sourceRows() != null
            && facts.contains(stage.sources().get(0).replace("public.", ""))) {
          facts.add(stage.name().replace("\"", ""));
        } else {
          staged += joined(plan(statement, stage.select()), facts, false);
        }
      }
      staged += joined(plan(statement, script.finalQuery()), facts, false);
      return new FactRows(joined(plan(statement, original), facts, false), staged);
    }
  }

  private static JsonNode plan(Statement statement, String query) throws SQLException, IOException {
    try (ResultSet plan = statement.executeQuery("EXPLAIN (FORMAT JSON) " + query)) {
      plan.next();
      return JSON.readTree(plan.getString(1)).path(0).path("Plan");
    }
  }

  private static double joined(JsonNode node, Set<String> facts, boolean underJoin) {
    boolean counts = underJoin && facts.contains(node.path("Relation Name").asText());
    double rows = counts ? node.path("Plan Rows").asDouble() : 0;
    boolean joins = node.has("Join Type") || (underJoin && !node.has("Partial Mode"));
    for (JsonNode input : node.path("Plans")) {
      rows += joined(input, facts, joins && !input.has("Subplan Name"));
    }
    return rows;
  }

  double cut() {
    return original / Math.max(1, staged);
  }
}
