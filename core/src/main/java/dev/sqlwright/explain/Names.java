package dev.sqlwright.explain;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the columns, FROM items and subqueries of one statement are called, and what made them. */
final class Names {
  /** The FROM items of one SELECT. */
  static final class Scope {
    private final Map<String, Integer> uses = new HashMap<>();
    private int size;

    boolean isSingle() {
      return size == 1;
    }
  }

  /**
   * A table or step in a FROM clause.
   *
   * @param shortName without its schema
   */
  record Item(Scope scope, String name, String shortName, @Nullable String alias) {
    /** The alias, where the name would not tell two items apart. */
    @Nullable String neededAlias() {
      return scope.uses.getOrDefault(shortName, 0) > 1 ? alias : null;
    }

    String qualifier() {
      return Objects.requireNonNullElse(neededAlias(), shortName);
    }
  }

  private final IdentityHashMap<Relation, Item> items = new IdentityHashMap<>();
  private final IdentityHashMap<Query, String> queries = new IdentityHashMap<>();
  private final Map<Column, Item> owners = new HashMap<>();
  private final Map<Column, String> renamed = new HashMap<>();
  private final Map<Column, String> aliases = new HashMap<>();
  private final Map<Column, Expr> formulas = new HashMap<>();
  private final Map<Column, Relation.Aggregate.Call> aggregates = new HashMap<>();
  private final Map<Column, Relation.Window.Call> windows = new HashMap<>();
  private final Map<Column, Relation.Window.Call> rankings = new HashMap<>();

  void addItem(Relation relation, Item item) {
    items.put(relation, item);
    item.scope().size++;
    item.scope().uses.merge(item.shortName(), 1, Integer::sum);
    for (Column column : relation.columns()) {
      owners.put(column, item);
      // A derived table's columns are its query's own, but from here on they go by name.
      formulas.remove(column);
    }
    if (relation instanceof Relation.Use use) {
      use.outputs().forEach(output -> copyRanking(output.source(), output.column()));
    }
  }

  /** Remembers how the operator's new columns are computed. */
  void addOperator(Relation relation) {
    if (relation instanceof Relation.Aggregate aggregate) {
      aggregate.keys().forEach(key -> formulas.put(key.column(), key.value()));
      aggregate.calls().forEach(call -> aggregates.put(call.column(), call));
    } else if (relation instanceof Relation.Window window) {
      for (Relation.Window.Call call : window.calls()) {
        windows.put(call.column(), call);
        if (isRanking(call)) {
          rankings.put(call.column(), call);
        }
      }
    } else if (relation instanceof Relation.Project project) {
      addProject(project);
    }
  }

  private void addProject(Relation.Project project) {
    for (Relation.Computed output : project.outputs()) {
      formulas.put(output.column(), output.value());
    }
    for (Relation.Computed output : listed(project)) {
      formulas.remove(output.column());
      Column source = Exprs.asColumn(Exprs.likely(output.value()));
      if (source != null) {
        aliases.putIfAbsent(source, output.column().name());
      }
    }
    for (Relation.Computed output : project.outputs()) {
      copyRanking(Exprs.asColumn(Exprs.likely(output.value())), output.column());
    }
  }

  /** The outputs that the select list names, as opposed to those that only ORDER BY reads. */
  static List<Relation.Computed> listed(Relation.Project project) {
    Map<Column, Relation.Computed> outputs = new HashMap<>();
    project.outputs().forEach(output -> outputs.put(output.column(), output));
    List<Relation.Computed> listed = new ArrayList<>();
    for (var item : project.list().items()) {
      for (Column column : item.columns()) {
        Relation.Computed output = outputs.get(column);
        if (output != null) {
          listed.add(output);
        }
      }
    }
    return listed;
  }

  private void copyRanking(@Nullable Column source, Column copy) {
    Relation.Window.Call ranking = rankings.get(source);
    if (ranking != null) {
      rankings.put(copy, ranking);
    }
  }

  static boolean isRanking(Relation.Window.Call call) {
    return switch (call.function()) {
      case "row_number", "rank", "dense_rank" -> true;
      default -> false;
    };
  }

  void addQuery(Query query, String stepName) {
    queries.put(query, stepName);
  }

  /** Applies a column list, as in {@code WITH t (a, b)}. */
  void rename(Column column, String name) {
    renamed.put(column, name);
  }

  String of(Column column) {
    return renamed.getOrDefault(column, column.name());
  }

  @Nullable String of(Query query) {
    return queries.get(query);
  }

  @Nullable Item item(Relation relation) {
    return items.get(relation);
  }

  @Nullable Item owner(Column column) {
    return owners.get(column);
  }

  /** The name under which the select list outputs the column. */
  @Nullable String alias(Column column) {
    return aliases.get(column);
  }

  /** The expression itself, or for a grouping or sorting key the expression behind it. */
  Expr resolve(Expr expr) {
    Expr likely = Exprs.likely(expr);
    Expr formula = formulas.get(Exprs.asColumn(likely));
    return formula == null ? likely : resolve(formula);
  }

  Relation.Aggregate.@Nullable Call aggregate(@Nullable Column column) {
    return aggregates.get(column);
  }

  Relation.Window.@Nullable Call window(@Nullable Column column) {
    return windows.get(column);
  }

  /** The ROW_NUMBER or RANK that the column is an unchanged copy of. */
  Relation.Window.@Nullable Call ranking(@Nullable Column column) {
    return rankings.get(column);
  }
}
