package dev.sqlwright.bind.statement;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.query.OutputNames;
import dev.sqlwright.bind.query.Positions;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.NameResolver;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.BindFault;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.tree.ColumnList;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what the branches of one write put into each column of its target. */
final class Assignments {
  private final Map<String, String> targetNames = new HashMap<>();
  private final Map<String, Write.Assignment> byKey = new LinkedHashMap<>();
  private final Set<String> fromRows = new HashSet<>(0);
  private final Table target;
  private final Dialect dialect;

  Assignments(Table target, Dialect dialect) {
    this.target = target;
    this.dialect = dialect;
    for (TableColumn column : target.columns()) {
      targetNames.putIfAbsent(Context.lower(column.name()), column.name());
      targetNames.put(column.name(), column.name());
    }
  }

  void add(String name, Expr value) {
    String stored = targetNames.get(name);
    if (stored == null) {
      stored = targetNames.getOrDefault(Context.lower(name), name);
    }
    String key = dialect.fold(stored, true);
    Write.Assignment assignment = byKey.get(key);
    if (assignment == null) {
      assignment = new Write.Assignment(stored, new ArrayList<>(1), fromRows.contains(name));
      byKey.put(key, assignment);
    }
    assignment.values().add(value);
  }

  /** Adds what one branch writes, and returns it. */
  List<Write.Assignment> addBranch(Assignments branch) {
    List<Write.Assignment> own = branch.list();
    for (Write.Assignment assignment : own) {
      for (Expr value : assignment.values()) {
        add(assignment.name(), value);
      }
    }
    return own;
  }

  void add(List<Field> fields, Span span) {
    for (Field field : fields) {
      add(field.name, field.read(span));
    }
  }

  /** A VALUES row under a column list, or under the target's own names. */
  void addRow(@Nullable ColumnList columns, List<Expr> values, Context context) {
    List<String> names = columns == null ? targetColumns() : context.labels(columns);
    for (int i = 0; i < values.size(); i++) {
      Expr value = values.get(i);
      add(i < names.size() ? names.get(i) : guessedName(value, i, context), value);
    }
  }

  private static String guessedName(Expr value, int position, Context context) {
    Column column = Exprs.asColumn(Exprs.likely(value));
    return column != null ? column.name() : OutputNames.ofValues(position, context);
  }

  /** The target's columns in order; empty when they are not all known. */
  List<String> targetColumns() {
    List<String> names = new ArrayList<>();
    for (TableColumn column :
        target.columnsComplete() ? target.columns() : List.<TableColumn>of()) {
      names.add(column.name());
    }
    return names;
  }

  /** A SET list. Its column names belong to {@code table}, which is in scope. */
  void addSetList(List<Statement.Assignment> list, RangeVariable table, Scope scope) {
    List<List<String>> names = new ArrayList<>();
    // First, so that "n = n + 1" knows whose n it reads.
    for (Statement.Assignment assignment : list) {
      List<String> own = new ArrayList<>(1);
      for (Name name : assignment.targets()) {
        own.add(columnName(name, table, scope));
      }
      names.add(own);
      scope.context.leaveUnbound(assignment.subscripts());
    }
    for (int i = 0; i < list.size(); i++) {
      List<String> own = names.get(i);
      Expr value = ExpressionBinder.bind(list.get(i).value(), scope);
      if (list.get(i).parenthesized() && value instanceof Expr.Subquery) {
        fromRows.addAll(own);
      }
      for (int at = 0; at < own.size(); at++) {
        add(own.get(at), own.size() == 1 ? value : part(value, at));
      }
    }
  }

  private String columnName(Name name, RangeVariable table, Scope scope) {
    List<Identifier> parts = name.parts();
    int at = 0;
    for (int i = 0; i < parts.size() - 1; i++) {
      String part = scope.context.key(parts.get(i));
      if (table.names.contains(part) || part.equalsIgnoreCase(target.name().table())) {
        at = i + 1;
      }
    }
    Identifier column = parts.get(at);
    if (NameResolver.columnOf(table, column, scope) == null) {
      scope.context.report(
          BindFault.Kind.UNKNOWN_NAME,
          new Diagnostic(
              scope.context.span(column), target.name() + " has no column " + column.text()));
    }
    return scope.context.label(column);
  }

  /** One column's share of {@code (a, b) = value}. */
  private static Expr part(Expr value, int at) {
    if (value instanceof Expr.Call row && row.isRow() && at < row.arguments().size()) {
      return row.arguments().get(at);
    } else if (value instanceof Expr.Subquery subquery
        && at < Positions.leading(subquery.query().columns())) {
      Query all = subquery.query();
      Column column = all.columns().get(at);
      Query one = new Query(all.root(), List.of(column), all.span());
      return new Expr.Subquery(
          subquery.kind(),
          List.of(),
          null,
          one,
          subquery.outerColumns(),
          column.type(),
          subquery.span());
    }
    return value;
  }

  List<Write.Assignment> list() {
    return List.copyOf(byKey.values());
  }
}
