package dev.sqlwright.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that gives rows. Its extent leaves out parentheses around the whole of it. */
public sealed interface Query extends Node {

  /**
   * One SELECT with its own ORDER BY and limit. {@code TABLE t} and each step of a pipe query are
   * selects too.
   *
   * @param asValue {@code SELECT AS STRUCT} or {@code AS VALUE}
   * @param excluded the names of an EXCLUDE after the list, which the items already leave out
   * @param hierarchy the conditions of START WITH and CONNECT BY
   * @param orderBy also the keys of SORT BY, CLUSTER BY and DISTRIBUTE BY
   * @param locking FOR UPDATE or FOR SHARE
   */
  record Select(
      boolean distinct,
      List<Expression> distinctOn,
      boolean asValue,
      List<SelectItem> items,
      List<Name> excluded,
      @Nullable Into into,
      @Nullable IntoVariables intoVariables,
      @Nullable From from,
      @Nullable Condition where,
      List<Condition> hierarchy,
      @Nullable GroupBy groupBy,
      @Nullable Condition having,
      @Nullable Condition qualify,
      List<Window.Definition> windows,
      @Nullable OrderBy orderBy,
      @Nullable Limit limit,
      boolean locking,
      int start,
      int end)
      implements Query {
    public Select withOrderAndLimit(@Nullable OrderBy newOrder, @Nullable Limit newLimit) {
      return new Select(
          distinct,
          distinctOn,
          asValue,
          items,
          excluded,
          into,
          intoVariables,
          from,
          where,
          hierarchy,
          groupBy,
          having,
          qualify,
          windows,
          newOrder,
          newLimit,
          locking,
          start,
          end);
    }
  }

  /** Two or more branches under one operator. MINUS is EXCEPT. */
  record SetOperation(
      Operator operator,
      boolean all,
      @Nullable ByName byName,
      List<Query> branches,
      int start,
      int end)
      implements Query {
    public enum Operator {
      UNION,
      INTERSECT,
      EXCEPT
    }

    /**
     * BY NAME or CORRESPONDING.
     *
     * @param listed the names after ON or BY, which are then the whole result
     */
    public record ByName(Kept kept, List<Identifier> listed) {}

    /** Whose columns a match by name keeps. */
    public enum Kept {
      ALL,
      FIRST,
      COMMON
    }
  }

  record Values(List<List<Expression>> rows, int start, int end) implements Query {}

  record With(WithClause with, Query body, int start, int end) implements Query {}

  /** ORDER BY, a limit or a lock on anything but a plain SELECT. */
  record Ordered(
      Query query,
      @Nullable OrderBy orderBy,
      @Nullable Limit limit,
      boolean locking,
      int start,
      int end)
      implements Query {}

  /** An INSERT, UPDATE, DELETE or MERGE as the body of a CTE: its RETURNING rows. */
  record Modification(Statement statement, int start, int end) implements Query {}

  /** {@code INTO [TEMP] table}. A script's {@code INTO variable} is not kept. */
  record Into(Name table, boolean temporary, int start, int end) implements Node {}

  /** The INTO by which a procedure keeps a row in its variables. */
  record IntoVariables(int start, int end) implements Node {}

  /** From the keyword on; the items are those between commas. */
  record From(List<FromItem> items, int start, int end) implements Node {}

  /** With {@code all}, GROUP BY ALL. {@code WITH ROLLUP} becomes one {@code rollup} call. */
  record GroupBy(List<Expression> keys, boolean all, int start, int end) implements Node {}

  /** ORDER BY ALL has no keys. */
  record OrderBy(List<SortKey> keys, int start, int end) implements Node {}

  /** TOP, LIMIT, OFFSET or FETCH. The count is null for LIMIT ALL or a lone OFFSET. */
  record Limit(
      @Nullable Expression count,
      @Nullable Expression offset,
      boolean percent,
      boolean withTies,
      int start,
      int end)
      implements Node {}
}
