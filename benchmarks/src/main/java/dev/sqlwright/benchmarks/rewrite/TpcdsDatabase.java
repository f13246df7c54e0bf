package dev.sqlwright.benchmarks.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.dialect.Dialect;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The generated data, with its primary keys and statistics, and the catalog that describes it. */
final class TpcdsDatabase {
  static final Set<String> FACT_TABLES =
      Set.of(
          "store_sales",
          "store_returns",
          "catalog_sales",
          "catalog_returns",
          "web_sales",
          "web_returns",
          "inventory");

  private static final String TABLE_ROWS =
      """
      SELECT 'public' AS schema, relname AS table, reltuples::bigint AS rows,
             round(pg_relation_size(oid) / 1048576.0, 3) AS size_mb
      FROM pg_class
      WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY 2""";
  private static final String COLUMN_ROWS =
      """
      SELECT schemaname, tablename, attname, n_distinct, null_frac, most_common_vals,
             most_common_freqs, histogram_bounds
      FROM pg_stats WHERE schemaname = 'public' ORDER BY 2, 3""";

  private TpcdsDatabase() {}

  /** Loads the data unless an earlier run did, and writes the catalog files to {@code folder}. */
  static Catalog prepare(Connection connection, String schema, double scale, Path folder)
      throws IOException, SQLException {
    if (!Files.exists(folder.resolve("schema.sql"))) {
      load(connection, schema, scale);
      Files.writeString(folder.resolve("schema.sql"), schema);
    }
    Files.writeString(folder.resolve("tables.csv"), csv(connection, TABLE_ROWS));
    Files.writeString(folder.resolve("columns.csv"), csv(connection, COLUMN_ROWS));
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE EXTENSION IF NOT EXISTS pg_prewarm;
          SELECT pg_prewarm(oid) FROM pg_class WHERE relnamespace = 'public'::regnamespace""");
    }
    CatalogBuilder catalog = new CatalogBuilder(Dialect.POSTGRES, SearchPath.DEFAULT);
    for (String file : List.of("schema.sql", "tables.csv", "columns.csv")) {
      catalog.addText(file, Files.readString(folder.resolve(file)));
    }
    return catalog.build();
  }

  private static void load(Connection connection, String schema, double scale)
      throws IOException, SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
      statement.execute(schema);
      for (Table table : Table.getBaseTables()) {
        if (table != Table.DBGEN_VERSION) {
          System.err.println("loading " + table.getName());
          copy(connection, table, Session.getDefaultSession().withScale(scale).withTable(table));
        }
      }
      statement.execute("VACUUM (FREEZE, ANALYZE)");
    }
  }

  private static void copy(Connection connection, Table table, Session session)
      throws IOException, SQLException {
    PGCopyOutputStream copy =
        new PGCopyOutputStream(
            connection.unwrap(PGConnection.class), "COPY " + table.getName() + " FROM STDIN");
    try (Writer out = new BufferedWriter(new OutputStreamWriter(copy, UTF_8), 1 << 16)) {
      for (List<List<String>> rowAndChildren : Results.constructResults(table, session)) {
        String separator = "";
        for (String value : rowAndChildren.get(0)) {
          out.write(separator);
          out.write(value == null ? "\\N" : value);
          separator = "\t";
        }
        out.write('\n');
      }
    }
  }

  private static String csv(Connection connection, String query) throws IOException, SQLException {
    StringWriter text = new StringWriter();
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyOut("COPY (" + query + ") TO STDOUT (FORMAT csv, HEADER)", text);
    return text.toString();
  }
}
