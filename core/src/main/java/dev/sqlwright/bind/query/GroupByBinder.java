package dev.sqlwright.bind.query;

import dev.sqlwright.bind.BindException;
import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Query.GroupBy;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds GROUP BY: positions, aliases, ALL, and the sets of ROLLUP, CUBE and GROUPING SETS. */
final class GroupByBinder {
  private static final int MAX_SETS = 4096;

  private final Scope scope;
  private final SelectState selection;
  private final SelectItems items;
  private final Span span;
  private boolean hasSets;

  private GroupByBinder(Scope scope, SelectState selection, SelectItems items, Span span) {
    this.scope = scope;
    this.selection = selection;
    this.items = items;
    this.span = span;
  }

  /** Adds the keys to the selection, and returns the grouping sets if there are any. */
  static List<List<Column>> bind(
      GroupBy clause, Scope scope, SelectState selection, SelectItems items) {
    GroupByBinder binder = new GroupByBinder(scope, selection, items, scope.context.span(clause));
    if (clause.all() && clause.keys().isEmpty()) {
      binder.groupByAll();
      return List.of();
    }
    List<Set<Column>> sets = List.of(new LinkedHashSet<>());
    for (Expression key : clause.keys()) {
      sets = binder.product(sets, binder.sets(key));
    }
    List<List<Column>> lists = new ArrayList<>();
    for (Set<Column> set : binder.hasSets ? sets : List.<Set<Column>>of()) {
      lists.add(List.copyOf(set));
    }
    return lists;
  }

  /** The key that puts rows into windows of time, if there is one. */
  static Expression.@Nullable Call timeWindow(GroupBy clause, Context context) {
    for (Expression key : clause.keys()) {
      if (key instanceof Expression.Call call
          && context.has(Capability.HIVE_QUERIES)
          && call.is(Builtin.WINDOW, Builtin.SESSION_WINDOW)) {
        return call;
      }
    }
    return null;
  }

  private void groupByAll() {
    for (Slot slot : selection.slots) {
      selection.force(slot);
      if (!slot.aggregated && !slot.windowed && !Exprs.columns(slot.value()).isEmpty()) {
        key(slot);
        Stars.Behind behind = slot.behind;
        if (behind != null) {
          slot.behind = name -> groupedToo(behind.value(name), name);
        }
      }
    }
  }

  private @Nullable Expr groupedToo(@Nullable Expr value, String name) {
    if (value != null) {
      selection.grouping.key(value, name);
    }
    return value;
  }

  private List<Set<Column>> product(List<Set<Column>> left, List<List<Column>> right) {
    if (right.size() == 1) {
      for (Set<Column> set : left) {
        set.addAll(right.get(0));
      }
      return left;
    }
    checkCount((long) left.size() * right.size());
    List<Set<Column>> product = new ArrayList<>();
    for (Set<Column> first : left) {
      for (List<Column> second : right) {
        Set<Column> both = new LinkedHashSet<>(first);
        both.addAll(second);
        product.add(both);
      }
    }
    return product;
  }

  private void checkCount(long sets) {
    if (sets > MAX_SETS) {
      throw new BindException(span, "GROUP BY passes the limit of 4,096 grouping sets");
    }
  }

  private List<List<Column>> sets(Expression node) {
    if (!(node instanceof Expression.Call call) || !isSetForm(call.name())) {
      return List.of(keys(node));
    }
    hasSets = true;
    List<List<Column>> sets = new ArrayList<>();
    if (call.is(Builtin.GROUPING_SETS)) {
      for (Expression argument : call.arguments()) {
        sets.addAll(sets(argument));
      }
      return sets;
    }
    List<List<Column>> parts = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      parts.add(keys(argument));
    }
    boolean cube = call.is(Builtin.CUBE);
    long count = cube ? 1L << Math.min(parts.size(), 32) : parts.size() + 1L;
    checkCount(count);
    for (int n = (int) count - 1; n >= 0; n--) {
      List<Column> set = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        if (cube ? (n >> (parts.size() - 1 - i) & 1) == 1 : i < n) {
          set.addAll(parts.get(i));
        }
      }
      sets.add(set);
    }
    return sets;
  }

  private static boolean isSetForm(String name) {
    Builtin form = Builtin.named(name);
    return form == Builtin.ROLLUP || form == Builtin.CUBE || form == Builtin.GROUPING_SETS;
  }

  private List<Column> keys(Expression node) {
    Span written = scope.context.span(node);
    // (a, b) is a list of keys, at any depth. ROW(a, b) is one key.
    if (node instanceof Expression.Call list
        && list.is(Builtin.ROW)
        && written.text().startsWith("(")) {
      return list.arguments().stream().flatMap(item -> keys(item).stream()).toList();
    }
    Column key = key(node);
    selection.groupItems.add(new Expr.ColumnRef(key, written));
    return List.of(key);
  }

  private Column key(Expression node) {
    if (Positions.of(node) > 0) {
      Slot slot = items.at(node);
      return slot != null ? key(slot) : selection.grouping.key(items.inputsBehindStar(node), null);
    }
    Identifier name =
        node instanceof Expression.ColumnRef ref && ref.parts().size() == 1
            ? ref.parts().get(0)
            : null;
    Slot named = name == null ? null : selection.output(scope.context.key(name));
    if (name != null && named != null && namesField(named)) {
      return key(named);
    }
    Expr value = ExpressionBinder.bind(node, scope);
    Column key = selection.grouping.key(value, named == null ? null : named.name);
    if (named != null && named.value != null && selection.inlined(named) == Exprs.likely(value)) {
      named.key = key;
    }
    return key;
  }

  /** In {@code SELECT address.city ... GROUP BY city} the output lends its name. */
  private boolean namesField(Slot slot) {
    if (slot.aliased || slot.syntax == null) {
      return false;
    }
    selection.force(slot);
    boolean isField = slot.value() instanceof Expr.Call call && call.is(Builtin.FIELD);
    int columns = scope.fieldsNamed(Context.lower(slot.name)).size();
    return isField ? columns == 0 : columns > 1;
  }

  private Column key(Slot slot) {
    selection.force(slot);
    if ((slot.aggregated || slot.windowed) && slot.lateral.isEmpty()) {
      throw new BindException(
          span, "GROUP BY names " + slot.name + ", which is computed after the rows are grouped");
    }
    selection.referencedItems.set(slot.item);
    slot.key = selection.grouping.key(selection.inlined(slot), slot.name);
    return slot.key;
  }
}
