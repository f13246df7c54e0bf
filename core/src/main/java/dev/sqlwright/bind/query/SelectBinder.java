package dev.sqlwright.bind.query;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.from.BlockInputs;
import dev.sqlwright.bind.from.BoundFrom;
import dev.sqlwright.bind.from.FromBinder;
import dev.sqlwright.bind.from.Reshapes;
import dev.sqlwright.bind.from.ScalarElements;
import dev.sqlwright.bind.query.SelectState.Clause;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.bound.Write;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Condition;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.syntax.tree.Query.GroupBy;
import dev.sqlwright.syntax.tree.Query.OrderBy;
import dev.sqlwright.syntax.tree.Query.Select;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT to its stack of operators. */
public final class SelectBinder {
  private final Select select;
  private final Scope scope;
  private final Context context;
  private final SelectState selection;
  private final Span span;

  private SelectBinder(Select select, Scope around) {
    this.select = select;
    this.scope = around.child();
    this.context = scope.context;
    this.selection = new SelectState(scope, select.windows());
    this.span = context.span(select);
  }

  static Query bind(Select select, Scope around) {
    return new SelectBinder(select, around).bind();
  }

  /**
   * RETURNING: a select list over rows that are in scope, in which the target has its new values.
   */
  public static Query returning(
      List<SelectItem> list,
      BoundFrom rows,
      Relation.Scan target,
      List<Write.Assignment> written,
      Scope scope) {
    Span span = rows.span();
    SelectState selection = new SelectState(scope, List.of());
    SelectItems items = new SelectItems(list, rows.fields(), scope, selection);
    for (Slot slot : selection.slots) {
      selection.force(slot);
    }
    Relation.Project project = items.project(rows.relation(), span);
    for (Column column : items.columns()) {
      for (Write.Assignment assignment : column.isRest() ? written : List.<Write.Assignment>of()) {
        scope.context.resolver(column).find(assignment.name());
      }
    }
    Map<Column, Expr> values = new HashMap<>();
    for (Write.Assignment assignment : written) {
      List<Expr> all = assignment.values();
      for (Column column : target.columns()) {
        if (scope.context.key(column.name()).equals(scope.context.key(assignment.name()))) {
          values.put(
              column,
              all.size() == 1 ? all.get(0) : new Expr.Call("either", all, column.type(), span));
        }
      }
    }
    project
        .outputs()
        .replaceAll(
            output ->
                new Relation.Computed(
                    output.column(), SelectState.substitute(output.value(), values)));
    return new Query(project, items.columns(), span);
  }

  private Query bind() {
    if (select.into() != null && context.into == null) {
      context.into = select.into();
    }
    List<Expr> outerMarks = context.plusMarks;
    context.plusMarks = null;
    List<BoundFrom> from = new ArrayList<>();
    Deque<Field> fields = new ArrayDeque<>();
    for (SelectItem item :
        context.has(Capability.ALIASES_IN_ON) ? items() : List.<SelectItem>of()) {
      Identifier alias = item.alias();
      if (alias != null) {
        scope.comingAliases.putIfAbsent(context.key(alias), item.expression());
      }
    }
    for (FromItem item : select.from() == null ? List.<FromItem>of() : select.from().items()) {
      BoundFrom bound = FromBinder.bind(item, scope);
      from.add(bound);
      fields.addAll(bound.fields());
    }
    scope.comingAliases.clear();
    if (!scope.elements.isEmpty()) {
      ScalarElements.mark(select, scope);
    }
    Column level = select.hierarchy().isEmpty() ? null : Reshapes.addLevel(scope);
    SelectItems items = new SelectItems(items(), fields, scope, selection);
    scope.selection = selection;

    GroupBy groupBy = select.groupBy();
    if (groupBy != null) {
      groupBy.keys().forEach(items::markGrouped);
      scope.timeWindow = GroupByBinder.timeWindow(groupBy, context);
    }
    for (Slot slot : selection.slots) {
      // A subquery can read the grouping keys, so it waits for them.
      if (groupBy == null || slot.syntax == null || !holdsQuery(slot.syntax)) {
        selection.force(slot);
      }
    }
    selection.clause = Clause.WHERE;
    Relation rows = WhereBinder.bind(from, select.where(), scope, span);
    Relation.Filter where = WhereBinder.written(rows, select.where());
    if (level != null) {
      rows = Reshapes.connectBy(rows, level, select.hierarchy(), scope);
    }
    selection.clause = Clause.GROUP_BY;
    List<List<Column>> sets =
        groupBy == null ? List.of() : GroupByBinder.bind(groupBy, scope, selection, items);
    for (Slot slot : selection.slots) {
      selection.force(slot);
    }
    Query query = new Query(aboveWhere(rows, sets, items), items.columns(), span);
    context.plusMarks = outerMarks;
    select.excluded().forEach(name -> context.unbound.add(context.span(name)));
    selection.unusedWindows().forEach(window -> context.unbound.add(context.span(window)));
    context.blocks.add(
        new Block(
            Block.Kind.SELECT,
            span,
            query.root(),
            rows,
            BlockInputs.of(
                select.from() == null ? List.of() : select.from().items(), from, context),
            select.from() == null ? null : context.span(select.from()),
            where,
            selection.groupItems,
            Cte.visibleClauses(scope),
            select.intoVariables() == null ? null : context.span(select.intoVariables()),
            isRegular() && (where == null) == (select.where() == null)));
    return query;
  }

  private boolean isRegular() {
    return select.into() == null
        && !hasIntoBeforeWhere()
        && !context.locking
        && select.hierarchy().isEmpty()
        && select.windows().isEmpty()
        && (select.groupBy() == null || !select.groupBy().all());
  }

  /** PL/pgSQL takes its INTO even between FROM and WHERE, which a rewrite replaces as one. */
  private boolean hasIntoBeforeWhere() {
    var into = select.intoVariables();
    return into != null
        && select.from() != null
        && select.where() != null
        && select.from().end() <= into.start()
        && into.end() <= select.where().start();
  }

  /** As a table, {@code SELECT AS VALUE s} has the fields of {@code s} for columns. */
  private List<SelectItem> items() {
    SelectItem only = select.asValue() && select.items().size() == 1 ? select.items().get(0) : null;
    if (only == null || only.alias() != null || only.expression() instanceof Expression.Star) {
      return select.items();
    }
    for (Scope at = scope; at != null; at = at.parent) {
      if (at.givesValue) {
        return select.items();
      } else if (at.outerColumns != null) {
        break;
      }
    }
    Expression fields =
        new Expression.Star(
            only.expression(), List.of(), List.of(), List.of(), null, only.start(), only.end());
    return List.of(new SelectItem(fields, null, List.of(), only.start(), only.end()));
  }

  private Relation aboveWhere(Relation input, List<List<Column>> sets, SelectItems items) {
    Expr having = condition(select.having(), Clause.HAVING);
    Expr qualify = condition(select.qualify(), Clause.QUALIFY);
    selection.clause = Clause.ORDER_BY;
    List<Expr> distinctOn = new ArrayList<>(0);
    for (Expression key : select.distinctOn()) {
      distinctOn.add(items.sortKey(key));
    }
    OrderBy orderBy = select.orderBy();
    List<SortKey> order = orderBy == null ? List.of() : order(orderBy, items);

    Relation rows = input;
    GroupBy groupBy = select.groupBy();
    if (groupBy != null || !selection.aggregates.isEmpty() || isImplicitlyGrouped()) {
      Span where =
          groupBy != null
              ? context.span(groupBy)
              : selection.aggregates.isEmpty() ? span : selection.aggregates.get(0).span();
      rows =
          new Relation.Aggregate(
              rows,
              selection.grouping.keys,
              sets,
              selection.aggregates,
              selection.mayHaveUnknownAggregate,
              where);
    }
    rows = filter(rows, having, select.having(), Relation.Filter.Clause.HAVING);
    if (!selection.windows.isEmpty()) {
      List<Relation.Window.Call> calls = new ArrayList<>(selection.windows.size());
      for (Relation.Window.Call call : selection.windows) {
        calls.add(selection.grouping.rewrite(call));
      }
      rows = new Relation.Window(rows, calls, calls.get(0).span());
    }
    rows = filter(rows, qualify, select.qualify(), Relation.Filter.Clause.QUALIFY);
    rows = items.project(rows, span);
    if (select.distinct() || !distinctOn.isEmpty()) {
      rows = new Relation.Distinct(rows, distinctOn, rows.span());
    }
    if (orderBy != null) {
      rows = new Relation.Sort(rows, order, context.span(orderBy));
    }
    return QueryBinder.limit(rows, select.limit(), scope.sibling());
  }

  /** HAVING alone makes one group of all rows. */
  private boolean isImplicitlyGrouped() {
    return select.having() != null;
  }

  private List<SortKey> order(OrderBy orderBy, SelectItems items) {
    List<SortKey> keys = new ArrayList<>(orderBy.keys().size());
    for (dev.sqlwright.syntax.tree.SortKey key : orderBy.keys()) {
      keys.add(new SortKey(items.sortKey(key.expression()), key.descending(), key.nullsFirst()));
    }
    if (keys.isEmpty()) {
      selection.referencedItems.set(0, select.items().size());
      return QueryBinder.byAll(items.columns(), context.span(orderBy));
    }
    return keys;
  }

  private @Nullable Expr condition(@Nullable Condition condition, Clause clause) {
    selection.clause = clause;
    return condition == null
        ? null
        : selection.grouping.rewrite(ExpressionBinder.bind(condition.expression(), scope));
  }

  private Relation filter(
      Relation input,
      @Nullable Expr condition,
      @Nullable Condition written,
      Relation.Filter.Clause clause) {
    return condition == null || written == null
        ? input
        : new Relation.Filter(input, condition, clause, context.span(written));
  }

  static boolean holdsQuery(Node node) {
    if (node instanceof Expression.ColumnRef || node instanceof Expression.Literal) {
      return false;
    } else if (node instanceof dev.sqlwright.syntax.tree.Query) {
      return true;
    }
    for (Node child : Nodes.children(node)) {
      if (holdsQuery(child)) {
        return true;
      }
    }
    return false;
  }
}
