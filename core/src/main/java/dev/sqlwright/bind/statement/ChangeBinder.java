package dev.sqlwright.bind.statement;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.from.BlockInputs;
import dev.sqlwright.bind.from.BoundFrom;
import dev.sqlwright.bind.from.FromBinder;
import dev.sqlwright.bind.query.Cte;
import dev.sqlwright.bind.query.Positions;
import dev.sqlwright.bind.query.SelectBinder;
import dev.sqlwright.bind.query.WhereBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.NameResolver;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.StatementBinder.Outcome;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Relation.Join;
import dev.sqlwright.bound.Write;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Condition;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.syntax.tree.Statement.Merge;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the statements that change stored rows: UPDATE, DELETE and MERGE. */
final class ChangeBinder {
  private final Statement statement;
  private final Scope scope;
  private final Context context;
  private final FromItem.Table table;
  private final BoundFrom target;
  private final Relation.Scan scan;
  private final boolean temporary;
  private final Assignments assignments;
  private final List<Expr> conditions = new ArrayList<>(0);
  private final List<Write.Branch> branches = new ArrayList<>(0);
  private final Deque<Field> fields = new ArrayDeque<>();

  private ChangeBinder(Statement statement, FromItem.Table table, Scope around) {
    this.statement = statement;
    this.table = table;
    scope = around.child();
    context = scope.context;
    target = FromBinder.target(table, scope);
    scan = (Relation.Scan) target.relation();
    temporary = InsertBinder.find(table.name(), context).temporary();
    assignments = new Assignments(scan.table(), context.dialect);
    fields.addAll(target.fields());
  }

  static Outcome update(Statement.Update update, Scope around) {
    ChangeBinder binder = new ChangeBinder(update, update.target(), around);
    Relation rows = binder.rows(Block.Kind.UPDATE, update.from(), update.where());
    binder.assignments.addSetList(update.assignments(), binder.scope.inputs.get(0), binder.scope);
    return binder.finish(Write.Kind.UPDATE, "UPDATE", rows, update.returning());
  }

  static Outcome delete(Statement.Delete delete, Scope around) {
    ChangeBinder binder = new ChangeBinder(delete, delete.target(), around);
    Relation rows = binder.rows(Block.Kind.DELETE, delete.using(), delete.where());
    return binder.finish(Write.Kind.DELETE, "DELETE", rows, delete.returning());
  }

  private Relation rows(
      Block.Kind kind,
      dev.sqlwright.syntax.tree.Query.@Nullable From from,
      @Nullable Condition where) {
    List<BoundFrom> items = new ArrayList<>();
    items.add(target);
    for (FromItem item : from == null ? List.<FromItem>of() : from.items()) {
      BoundFrom bound = FromBinder.bind(item, scope);
      items.add(bound);
      fields.addAll(bound.fields());
    }
    Relation rows = WhereBinder.bind(items, where, scope, statement.span());
    List<FromItem> written = new ArrayList<>(List.of(table));
    written.addAll(from == null ? List.of() : from.items());
    Relation.Filter filter = WhereBinder.written(rows, where);
    context.blocks.add(
        new Block(
            kind,
            statement.span(),
            rows,
            rows,
            BlockInputs.of(written, items, context),
            from == null ? null : context.span(from),
            filter,
            List.of(),
            Cte.visibleClauses(scope),
            /* intoVariables= */ null,
            (filter == null) == (where == null)));
    return rows;
  }

  static Outcome merge(Merge merge, Scope around) {
    ChangeBinder binder = new ChangeBinder(merge, merge.target(), around);
    boolean onlyInserts = true;
    for (Merge.Branch branch : merge.branches()) {
      onlyInserts &=
          branch.action() == Merge.Action.INSERT || branch.action() == Merge.Action.NOTHING;
    }
    Write.Kind kind = onlyInserts ? Write.Kind.MERGE_INSERT : Write.Kind.MERGE;
    return binder.finish(kind, "MERGE", binder.merged(merge), merge.returning());
  }

  private Relation merged(Merge merge) {
    BoundFrom source = FromBinder.bind(merge.using(), scope);
    fields.addAll(source.fields());
    Expr on = ExpressionBinder.bind(merge.on().expression(), scope);
    boolean unmatchedSource = false;
    boolean unmatchedTarget = false;
    for (Merge.Branch branch : merge.branches()) {
      unmatchedSource |= branch.match() == Merge.Match.NOT_MATCHED;
      unmatchedTarget |= branch.match() == Merge.Match.NOT_MATCHED_BY_SOURCE;
      scope.firstVisible = branch.match() == Merge.Match.NOT_MATCHED ? 1 : 0;
      scope.lastVisible =
          branch.match() == Merge.Match.NOT_MATCHED_BY_SOURCE ? 0 : Integer.MAX_VALUE;
      branch(branch, source);
    }
    scope.firstVisible = 0;
    scope.lastVisible = Integer.MAX_VALUE;

    Join.Kind kind =
        unmatchedTarget
            ? (unmatchedSource ? Join.Kind.FULL : Join.Kind.LEFT)
            : (unmatchedSource ? Join.Kind.RIGHT : Join.Kind.INNER);
    Span span = context.span(merge.target().start(), merge.on().end());
    Join rows = new Join(kind, scan, source.relation(), on, Join.Form.ON, false, span);
    List<Block.Input> inputs =
        List.of(
            BlockInputs.input(table, scan, null, context),
            BlockInputs.input(merge.using(), source.relation(), rows, context));
    context.blocks.add(
        new Block(
            Block.Kind.MERGE,
            statement.span(),
            rows,
            rows,
            inputs,
            null,
            null,
            List.of(),
            Cte.visibleClauses(scope),
            /* intoVariables= */ null,
            true));
    if (conditions.isEmpty() || conditions.size() < merge.branches().size()) {
      return rows;
    }
    // A row that meets no WHEN condition is left alone.
    Span whens = context.span(merge.on().end(), merge.end());
    Expr any = Exprs.or(List.copyOf(conditions), whens);
    return new Relation.Filter(rows, any, Relation.Filter.Clause.WHERE, whens);
  }

  private void branch(Merge.Branch branch, BoundFrom source) {
    Expr condition = ExpressionBinder.bindIfPresent(branch.condition(), scope);
    if (condition != null) {
      conditions.add(condition);
    }
    Assignments own = new Assignments(scan.table(), context.dialect);
    if (branch.allColumns()) {
      allColumns(branch, source, own);
    } else if (branch.action() == Merge.Action.UPDATE) {
      own.addSetList(branch.assignments(), scope.inputs.get(0), scope);
    } else if (branch.action() == Merge.Action.INSERT) {
      own.addRow(branch.columns(), ExpressionBinder.bind(branch.values(), scope), context);
    }
    Write.Kind action =
        branch.action() == Merge.Action.NOTHING ? null : Write.Kind.valueOf(branch.action().name());
    Write.Branch.Match match = Write.Branch.Match.valueOf(branch.match().name());
    branches.add(new Write.Branch(match, action, condition, assignments.addBranch(own)));
  }

  /**
   * {@code SET *} and {@code INSERT *} go by name; INSERT ROW and REMOVE DUPLICATES by position.
   */
  private void allColumns(Merge.Branch branch, BoundFrom source, Assignments own) {
    List<Field> given = FromBinder.starFields(source);
    List<String> names =
        branch.columns() == null ? own.targetColumns() : context.labels(branch.columns());
    if (names.isEmpty()) {
      own.add(given, source.span());
    } else if (context.has(Capability.HIVE_QUERIES) || context.has(Capability.MULTI_TABLE_INSERT)) {
      RangeVariable input = new RangeVariable(List.of(), given);
      Span at = source.span();
      for (String name : names) {
        Identifier column = new Identifier(name, Context.lower(name), true, at.start(), at.end());
        Expr value = NameResolver.columnOf(input, column, scope);
        if (value != null) {
          own.add(name, value);
        }
      }
    } else {
      List<Column> columns = new ArrayList<>();
      for (Field field : given) {
        columns.add(field.column());
      }
      own.add(Positions.match(names, columns, context), source.span());
    }
  }

  private Outcome finish(Write.Kind kind, String verb, Relation rows, List<SelectItem> returning) {
    context.writes.add(
        new Write(
            kind,
            scan.table(),
            temporary,
            assignments.list(),
            rows,
            scan,
            conditions,
            branches,
            false,
            scan.span()));
    Span span = statement.span();
    return Outcome.write(
        verb,
        returning.isEmpty()
            ? null
            : SelectBinder.returning(
                returning, new BoundFrom(rows, fields, span), scan, assignments.list(), scope));
  }
}
