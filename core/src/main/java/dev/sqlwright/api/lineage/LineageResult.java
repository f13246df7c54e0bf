package dev.sqlwright.api.lineage;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.List;
import java.util.Locale;

/**
 * The lineage of all inputs together.
 *
 * @param edges from each table that a write reads to the table it writes, a table itself aside
 * @param roots the tables that are only read
 * @param sinks the tables that are only written
 * @param cycles each group of tables that feed one another
 * @param gaps places where lineage may be missing
 * @param hints what would give a fuller result
 */
public record LineageResult(
    List<String> reads,
    List<String> writes,
    List<Edge> edges,
    List<String> roots,
    List<String> sinks,
    List<List<String>> cycles,
    List<TableRole> tables,
    List<StatementLineage> statements,
    List<Problem> gaps,
    List<String> hints,
    List<Problem> errors)
    implements Result {

  /** Data flows from one table to another. */
  public record Edge(String from, String to) {}

  /** A table's place in the graph. */
  public record TableRole(String name, Role role, boolean temporary) {}

  /** Whether rows flow into a table, out of it, or both. */
  public enum Role {
    SOURCE,
    INTERMEDIATE,
    TERMINAL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
