package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tables, views and a configuration, shared by a run of queries. */
final class World {
  private static final int VIEWS = 4;
  private static final Pattern WORD = Pattern.compile("--.*|'[^']*'|\"[^\"]*\"|(\\w+)");

  final Target target;
  final Tables tables;
  final List<String> views = new ArrayList<>();
  final Sqlwright sqlwright;

  /** The DDL that the decomposer is given, which may leave out some of what exists. */
  final String schema;

  private final List<Relation> stored;

  World(long seed, Target target) {
    this.target = target;
    Choices choose = new Choices(seed);
    tables = new Tables(choose, target);
    stored = new ArrayList<>(tables.relations);
    for (int i = 0; i < VIEWS; i++) {
      Queries queries = new Queries(choose, target, stored, 2 + choose.below(3));
      Relation body = queries.nested(List.of(), List.of(), null);
      boolean listed = choose.percent(20);
      Relation view = (listed ? queries.renamed(body) : body).withSql("view" + i);
      views.add(
          "CREATE VIEW "
              + view.sql()
              + (listed ? Queries.columnList(view) : "")
              + " AS "
              + body.sql()
              + ";\n");
      stored.add(view);
    }
    List<String> known = new ArrayList<>(List.of(tables.ddl.toString().split("(?<=\n)", -1)));
    known.addAll(views);
    // The embedded database has only the catalog to go by.
    if (target != Target.REDSHIFT_ON_DUCKDB && choose.percent(20)) {
      known.removeIf(statement -> choose.percent(40));
    }
    schema = String.join("", known);
    sqlwright =
        Sqlwright.builder()
            .dialect(target.dialect())
            .catalog(
                new CatalogBuilder(target.dialect(), SearchPath.DEFAULT)
                    .addText("schema.sql", schema)
                    .addText("tables.csv", tables.sizes.toString())
                    .addText("columns.csv", tables.distinctValues.toString())
                    .build())
            .settings(Settings.DEFAULT.withDependencies(tables.dependencies))
            .build();
  }

  String query(Choices choose) {
    // A dependency only comes into play where its two tables meet.
    boolean promised = !tables.dependencies.isEmpty() && choose.percent(30);
    Queries queries =
        new Queries(choose, target, promised ? stored.subList(0, 2) : stored, 4 + choose.below(4));
    String sql = queries.outermost().sql();
    if (choose.percent(15)) {
      sql =
          WORD.matcher(sql)
              .replaceAll(
                  word -> word.group(1) == null ? "$0" : recased(word.group(), word.start()));
    }
    return target == Target.REDSHIFT_ON_DUCKDB && choose.percent(10) ? written(sql, choose) : sql;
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
