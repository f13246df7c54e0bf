package dev.sqlwright.benchmarks.equivalence.generator;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tables, views and a configuration, shared by a run of queries. */
public final class World {
  /** What the catalog says of a relation whose rows come in another order at each scan. */
  public static final String SHUFFLED_TABLE =
      "CREATE TABLE shuffled (k INTEGER, g INTEGER NOT NULL, d DATE);\n";

  /** The name of the CTE that is one row of constants. */
  public static final String CONSTANTS_CTE = "params";

  static final GeneratedRelation SOME_ROWS =
      new GeneratedRelation(
          "SELECT k, g, d FROM shuffled LIMIT 4",
          List.of(
              new GeneratedRelation.Output("k", Family.NUMBER),
              new GeneratedRelation.Output("g", Family.NUMBER),
              new GeneratedRelation.Output("d", Family.MOMENT)));

  private static final int VIEWS = 4;
  private static final Pattern WORD = Pattern.compile("--.*|:wanted|'[^']*'|\"[^\"]*\"|(\\w+)");

  public final TargetEngine target;
  public final Sqlwright sqlwright;

  /** The views, and the changes that are made to their tables afterwards. */
  public final List<String> laterDdl = new ArrayList<>();

  private final TableGenerator tables;

  /** The DDL that sqlwright is given, which may leave out some of what exists. */
  public final String schema;

  private final List<GeneratedRelation> stored;

  public World(long seed, TargetEngine target) {
    this.target = target;
    Choices choose = new Choices(seed);
    tables = new TableGenerator(choose, target);
    stored = new ArrayList<>(tables.relations);
    for (int i = 0; i < VIEWS; i++) {
      Queries queries =
          new Queries(choose, target, Hazard.NONE, stored, 2 + choose.weighted(3, 2, 1));
      GeneratedRelation body = queries.nested(List.of(), List.of(), null);
      boolean listed = choose.percent(20);
      GeneratedRelation view = (listed ? queries.renamed(body) : body).withSql("view" + i);
      laterDdl.add(
          "CREATE VIEW "
              + view.sql()
              + (listed ? Queries.columnList(view) : "")
              + " AS "
              + body.sql()
              + ";\n");
      stored.add(view);
    }
    List<String> changes =
        target != TargetEngine.REDSHIFT_ON_DUCKDB && choose.percent(30) ? alter(choose) : List.of();
    List<String> known = new ArrayList<>(List.of(tables.ddl.toString().split("(?<=\n)", -1)));
    known.addAll(laterDdl);
    // The embedded database has only the catalog to go by.
    if (target != TargetEngine.REDSHIFT_ON_DUCKDB && changes.isEmpty() && choose.percent(10)) {
      // With other.f alone in the catalog, a bare f would be taken to mean that.
      known.removeIf(statement -> !statement.startsWith("CREATE TABLE f ") && choose.percent(40));
    }
    laterDdl.addAll(changes);
    known.addAll(changes);
    schema = String.join("", known);
    sqlwright =
        Sqlwright.builder()
            .dialect(target.dialect())
            .catalog(
                new CatalogBuilder(target.dialect(), SearchPath.DEFAULT)
                    .addText("schema.sql", schema + SHUFFLED_TABLE)
                    .addText("tables.csv", tables.sizes.toString())
                    .addText("columns.csv", tables.distinctValues.toString())
                    .build())
            .settings(
                Settings.DEFAULT
                    .withDependencies(tables.dependencies)
                    .withUniqueKeys(tables.uniqueKeys))
            .build();
  }

  /** A view keeps the columns that it was made with, whatever they are called later. */
  private List<String> alter(Choices choose) {
    int at = choose.below(3);
    GeneratedRelation table = stored.get(at);
    List<GeneratedRelation.Output> outputs = new ArrayList<>(table.outputs());
    outputs.replaceAll(
        o -> o.name().equals("v" + at) ? new GeneratedRelation.Output("z", o.family()) : o);
    outputs.add(new GeneratedRelation.Output("v" + at, Family.NUMBER));
    stored.set(at, new GeneratedRelation(table.sql(), outputs));
    String alter = "ALTER TABLE " + table.sql();
    return List.of(
        alter + " RENAME COLUMN v" + at + " TO z;\n",
        alter + " ADD COLUMN v" + at + " INTEGER DEFAULT 1;\n");
  }

  public String tables() {
    return tables.ddl.toString();
  }

  public String rows() {
    return tables.inserts.toString();
  }

  /** A query or a write. The embedded database has none of the hazards' types and functions. */
  public String statement(Choices choose, Hazard wanted) {
    Hazard hazard = target == TargetEngine.REDSHIFT_ON_DUCKDB ? Hazard.NONE : wanted;
    // A dependency only comes into play where its two tables meet.
    boolean promised = !tables.dependencies.isEmpty() && choose.percent(30);
    List<GeneratedRelation> readable =
        hazard == Hazard.UNLIKE_TYPES && !promised && choose.percent(80) ? tables.unlike : stored;
    Queries queries =
        new Queries(
            choose,
            target,
            hazard,
            promised ? stored.subList(0, 2) : readable,
            3 + choose.weighted(7, 3, 1, 1));

    boolean writes = target != TargetEngine.REDSHIFT_ON_DUCKDB && choose.percent(7);
    String sql =
        writes
            ? new Writes(choose, queries, stored.get(1)).any()
            : (promised && choose.percent(40) ? queries.onPromisedKey() : queries.outermost())
                .sql();
    if (choose.percent(15)) {
      sql =
          WORD.matcher(sql)
              .replaceAll(
                  word -> word.group(1) == null ? "$0" : recased(word.group(), word.start()));
    }
    return target == TargetEngine.REDSHIFT_ON_DUCKDB && choose.percent(10)
        ? written(sql, choose)
        : sql;
  }

  private static String recased(String word, int place) {
    return place % 3 == 0 ? word.toUpperCase(Locale.ROOT) : word.toLowerCase(Locale.ROOT);
  }

  private static String written(String query, Choices choose) {
    return switch (choose.below(3)) {
      case 0 -> "INSERT INTO report\n" + query;
      case 1 -> "INSERT INTO report (" + query + ")";
      default ->
          "UNLOAD ('" + query.replace("'", "''") + "') TO 's3://bucket/report' IAM_ROLE default";
    };
  }
}
