package dev.sqlwright.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What can stand in FROM. Extents include the alias. */
public sealed interface FromItem extends Node {

  /**
   * A table, view or CTE, or a path into an earlier item such as {@code c.items}.
   *
   * @param position the {@code pos} of {@code AT pos} or {@code WITH OFFSET AS pos}
   * @param versioned it reads another point in time, or the changes since one
   */
  record Table(
      Name name,
      @Nullable Alias alias,
      @Nullable Identifier position,
      boolean versioned,
      int start,
      int end)
      implements FromItem {}

  record Derived(Query query, boolean lateral, @Nullable Alias alias, int start, int end)
      implements FromItem {}

  /**
   * UNNEST, FLATTEN, a LATERAL VIEW's generator or any other table function; it may refer to the
   * items before it. A path with subscripts is an {@code unnest} call, and Redshift's {@code
   * UNPIVOT x AS value AT key} an {@code unpivot} call.
   *
   * @param position the name given by AT or WITH OFFSET
   * @param ordinality WITH ORDINALITY adds a last column
   */
  record Function(
      Expression.Call call,
      @Nullable Alias alias,
      @Nullable Identifier position,
      boolean ordinality,
      int start,
      int end)
      implements FromItem {}

  /** A stage or a path, which is not a table. */
  record Files(String location, @Nullable Alias alias, int start, int end) implements FromItem {}

  /** A LATERAL VIEW is a CROSS join to a function, or a LEFT one when it is OUTER. */
  record Join(
      Kind kind,
      boolean natural,
      FromItem left,
      FromItem right,
      @Nullable Condition on,
      @Nullable ColumnList using,
      @Nullable Identifier usingAlias,
      int start,
      int end)
      implements FromItem {
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      CROSS,
      SEMI,
      ANTI,
      /** Each left row with its nearest match; {@code on} includes the MATCH_CONDITION. */
      ASOF
    }
  }

  /** {@code (a JOIN b) AS j}. */
  record Aliased(FromItem input, Alias alias, int start, int end) implements FromItem {}

  /** TABLESAMPLE: some of the rows of its input. */
  record Sampled(FromItem input, List<Expression> arguments, int start, int end)
      implements FromItem {}

  /**
   * PIVOT.
   *
   * @param values the IN list; empty for ANY, or a lone subquery
   */
  record Pivot(
      FromItem input,
      List<SelectItem> aggregates,
      List<Expression> keys,
      List<SelectItem> values,
      @Nullable Alias alias,
      int start,
      int end)
      implements FromItem {}

  /**
   * UNPIVOT.
   *
   * @param groups the IN list: in each, one input column for each of {@code valueColumns}
   */
  record Unpivot(
      FromItem input,
      boolean includeNulls,
      List<Identifier> valueColumns,
      Identifier nameColumn,
      List<List<Expression.ColumnRef>> groups,
      @Nullable Alias alias,
      int start,
      int end)
      implements FromItem {}

  /**
   * MATCH_RECOGNIZE. Pattern variables are taken off the column names, so {@code A.price} is {@code
   * price}.
   *
   * @param allRows every input column is kept, not only the partition keys
   */
  record MatchRecognize(
      FromItem input,
      List<Expression> partitionBy,
      List<SortKey> orderBy,
      List<SelectItem> measures,
      boolean allRows,
      List<Expression> definitions,
      @Nullable Alias alias,
      int start,
      int end)
      implements FromItem {}

  /**
   * The earlier steps of a pipe query: a derived table whose columns may still be qualified by any
   * of {@code qualifiers}, the table aliases of those steps.
   */
  record Piped(Query query, List<Identifier> qualifiers, int start, int end) implements FromItem {}
}
