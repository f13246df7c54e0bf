package dev.sqlwright.api.joins;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How Redshift is predicted to move data for every join of some statements. */
public record JoinReport(List<Join> joins, List<Finding> findings, List<Problem> errors)
    implements Result {

  /** The {@code movement} of a join whose tables' distribution the catalog does not give. */
  public static final String UNKNOWN = "UNKNOWN";

  /**
   * One join, or one IN, EXISTS or correlated subquery that runs as a join.
   *
   * @param inner the side that is hashed, as in EXPLAIN
   * @param movement a {@code DS_*} label of EXPLAIN, or {@link #UNKNOWN}
   * @param bytes sent between nodes; null when the catalog does not give the sizes
   * @param cure the cheapest way to move less; null when nothing moves
   * @param cureSql the statements that carry it out, if it changes a table
   */
  public record Join(
      String file,
      int line,
      int column,
      String outer,
      String inner,
      String movement,
      String reason,
      @Nullable Double bytes,
      @Nullable String cure,
      @Nullable String cureSql) {}

  /**
   * Something about a join to check or to declare.
   *
   * @param configuration an entry for {@code .sqlwright.toml}
   * @param checkQuery returns no row if the data bears that entry out
   */
  public record Finding(
      String name,
      String message,
      @Nullable String configuration,
      @Nullable String checkQuery,
      String file,
      int line,
      int column) {}
}
