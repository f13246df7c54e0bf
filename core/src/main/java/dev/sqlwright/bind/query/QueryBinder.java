package dev.sqlwright.bind.query;

import dev.sqlwright.bind.BindException;
import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.StatementBinder;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Query.Limit;
import dev.sqlwright.syntax.tree.Query.Modification;
import dev.sqlwright.syntax.tree.Query.OrderBy;
import dev.sqlwright.syntax.tree.Query.Ordered;
import dev.sqlwright.syntax.tree.Query.Select;
import dev.sqlwright.syntax.tree.Query.SetOperation;
import dev.sqlwright.syntax.tree.Query.Values;
import dev.sqlwright.syntax.tree.Query.With;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds anything that gives rows. */
public final class QueryBinder {
  private QueryBinder() {}

  public static Query bind(dev.sqlwright.syntax.tree.Query node, Scope scope) {
    Context context = scope.context;
    boolean lockingAround = context.locking;
    context.locking |=
        (node instanceof Select select && select.locking())
            || (node instanceof Ordered ordered && ordered.locking());
    Query query = bindForm(node, scope);
    context.locking = lockingAround;
    return query;
  }

  private static Query bindForm(dev.sqlwright.syntax.tree.Query node, Scope scope) {
    if (node instanceof Select select) {
      return SelectBinder.bind(select, scope);
    } else if (node instanceof With with) {
      Query body = bind(with.body(), Cte.declare(with.with(), scope));
      return new Query(body.root(), body.columns(), scope.context.span(with));
    } else if (node instanceof SetOperation operation) {
      return SetOperationBinder.bind(operation, scope);
    } else if (node instanceof Values values) {
      return values(values, scope);
    } else if (node instanceof Ordered ordered) {
      return ordered(ordered, scope);
    }
    Modification modification = (Modification) node;
    return StatementBinder.returning(modification.statement(), scope);
  }

  private static Query values(Values node, Scope scope) {
    Context context = scope.context;
    List<List<Expr>> rows = new ArrayList<>(node.rows().size());
    int width = node.rows().get(0).size();
    for (List<Expression> row : node.rows()) {
      if (row.size() != width) {
        throw new BindException(
            context.span(row.isEmpty() ? node : row.get(0)),
            "this row of VALUES has " + row.size() + " values, and the first has " + width);
      }
      rows.add(ExpressionBinder.bind(row, scope));
    }
    List<Column> columns = new ArrayList<>(width);
    for (int i = 0; i < width; i++) {
      List<Expr> cells = new ArrayList<>(rows.size());
      for (List<Expr> row : rows) {
        cells.add(row.get(i));
      }
      columns.add(context.column(OutputNames.ofValues(i, context), context.commonType(cells)));
    }
    Span span = context.span(node);
    return new Query(new Relation.Values(columns, rows, span), columns, span);
  }

  private static Query ordered(Ordered node, Scope around) {
    Context context = around.context;
    OuterClauses clauses = new OuterClauses(node, context);
    if (context.dialect.typeSystem().descendsFromPostgres() && clauses.reachInto(node.query())) {
      context.unbound.add(context.span(node.query().end(), node.end()));
      Query whole = bind(clauses.movedInto(node.query()), around);
      return new Query(whole.root(), whole.columns(), context.span(node));
    }
    Query query = bind(node.query(), around);
    Relation rows = query.root();
    OrderBy orderBy = node.orderBy();
    if (orderBy != null) {
      Scope scope = around.child();
      RangeVariable outputs = new RangeVariable(List.of(), Field.of(query.columns(), context));
      outputs.anyQualifier = true;
      scope.add(outputs);
      List<SortKey> keys = new ArrayList<>();
      for (dev.sqlwright.syntax.tree.SortKey key : orderBy.keys()) {
        keys.add(
            new SortKey(
                sortKey(key.expression(), query, scope), key.descending(), key.nullsFirst()));
      }
      Span span = context.span(orderBy);
      rows = new Relation.Sort(rows, keys.isEmpty() ? byAll(query.columns(), span) : keys, span);
    }
    return new Query(limit(rows, node.limit(), around), query.columns(), context.span(node));
  }

  private static Expr sortKey(Expression key, Query query, Scope scope) {
    int position = Positions.of(key);
    if (position == 0) {
      return ExpressionBinder.bind(key, scope);
    }
    Span span = scope.context.span(key);
    notePosition(query.root(), span);
    List<Column> columns = query.columns();
    int leading = Positions.leading(columns);
    if (position <= leading) {
      return new Expr.ColumnRef(columns.get(position - 1), span);
    } else if (leading == columns.size()) {
      throw new BindException(
          span, "position " + position + " is not in the select list of " + leading);
    }
    return new Expr.Unresolved(span.text(), columns.subList(leading, columns.size()), span);
  }

  /** The number points into the select list of every branch beneath. */
  private static void notePosition(Relation relation, Span position) {
    if (relation instanceof Relation.Project project) {
      project.list().positions().add(position);
      return;
    }
    for (Relation input : relation.inputs()) {
      notePosition(input, position);
    }
  }

  /** The keys of ORDER BY ALL. */
  static List<SortKey> byAll(List<Column> columns, Span span) {
    List<SortKey> keys = new ArrayList<>(columns.size());
    for (Column column : columns) {
      keys.add(new SortKey(new Expr.ColumnRef(column, span), false, null));
    }
    return keys;
  }

  static Relation limit(Relation input, @Nullable Limit limit, Scope around) {
    if (limit == null) {
      return input;
    }
    Scope scope = around.child();
    scope.variables = true;
    return new Relation.Limit(
        input,
        ExpressionBinder.bindIfPresent(limit.count(), scope),
        ExpressionBinder.bindIfPresent(limit.offset(), scope),
        limit.percent(),
        limit.withTies(),
        scope.context.span(limit));
  }
}
