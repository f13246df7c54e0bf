package dev.sqlwright.benchmarks.equivalence.generator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The WITH clause of one query, and the CTEs that the query can read. */
final class Ctes {
  /** Some are the names of tables. */
  private static final List<String> NAMES = List.of("w", "u", "r", "w", "u", "e", "dim", "o");

  private final Choices choose;
  private final Queries queries;
  private final List<GeneratedRelation> visible;
  private final Map<String, String> definitions = new LinkedHashMap<>();

  Ctes(Choices choose, Queries queries, List<GeneratedRelation> inherited) {
    this.choose = choose;
    this.queries = queries;
    visible = new ArrayList<>(inherited);
  }

  List<GeneratedRelation> visible() {
    return List.copyOf(visible);
  }

  int size() {
    return definitions.size();
  }

  GeneratedRelation add(GeneratedRelation body) {
    return add(
        choose.oneOf(NAMES.stream().filter(name -> !definitions.containsKey(name)).toList()), body);
  }

  GeneratedRelation add(String name, GeneratedRelation body) {
    boolean listed =
        !name.equals(World.CONSTANTS_CTE) && !body.sql().contains(" AS rn ") && choose.percent(12);
    GeneratedRelation cte = (listed ? queries.renamed(body) : body).withSql(name);
    // Inlined, a failing column is computed only for the rows that reach its reader.
    String fence =
        queries.target != TargetEngine.POSTGRES
            ? ""
            : List.of("", "MATERIALIZED ", "NOT MATERIALIZED ")
                .get(choose.weighted(11, 1, queries.hazard == Hazard.FAILURES ? 20 : 0));
    definitions.put(
        name,
        name + (listed ? Queries.columnList(cte) : "") + " AS " + fence + "(" + body.sql() + ")");
    visible.removeIf(other -> other.sql().equals(name));
    visible.add(cte);
    return cte;
  }

  GeneratedRelation before(GeneratedRelation body) {
    return definitions.isEmpty()
        ? body
        : body.withSql("WITH " + String.join(",\n", definitions.values()) + "\n" + body.sql());
  }
}
