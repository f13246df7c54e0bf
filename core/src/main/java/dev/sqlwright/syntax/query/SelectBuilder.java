package dev.sqlwright.syntax.query;

import dev.sqlwright.syntax.tree.Condition;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.syntax.tree.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses of a select, gathered in whatever order the dialect writes them. */
public final class SelectBuilder {
  boolean distinct;
  List<Expression> distinctOn = List.of();
  boolean asValue;
  public List<SelectItem> items = List.of();
  List<Name> excluded = List.of();
  Query.@Nullable Into into;
  Query.@Nullable IntoVariables intoVariables;
  public Query.@Nullable From from;
  @Nullable Condition where;
  List<Condition> hierarchy = List.of();
  Query.@Nullable GroupBy groupBy;
  @Nullable Condition having;
  @Nullable Condition qualify;
  List<Window.Definition> windows = List.of();
  Query.@Nullable OrderBy orderBy;
  Query.@Nullable Limit limit;
  boolean locking;

  public Query.Select build(int start, int end) {
    return new Query.Select(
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
        orderBy,
        limit,
        locking,
        start,
        end);
  }
}
