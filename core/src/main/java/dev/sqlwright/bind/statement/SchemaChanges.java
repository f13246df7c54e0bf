package dev.sqlwright.bind.statement;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.Types;
import dev.sqlwright.bind.from.TableRead;
import dev.sqlwright.bind.query.Positions;
import dev.sqlwright.bind.query.QueryBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.ScriptState.Found;
import dev.sqlwright.bind.statement.StatementBinder.Outcome;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableDraft;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.ddl.TableDefinitions;
import dev.sqlwright.syntax.RefreshParser;
import dev.sqlwright.syntax.tree.Alteration;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query.Into;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds the statements that make, rename, empty or drop tables and views. */
public final class SchemaChanges {
  private final Scope scope;
  private final Context context;
  private final ScriptState state;

  private SchemaChanges(Scope scope) {
    this.scope = scope;
    this.context = scope.context;
    this.state = context.state;
  }

  /** Null for a statement of another kind. */
  static @Nullable Outcome bind(Statement statement, Scope scope) {
    SchemaChanges changes = new SchemaChanges(scope);
    if (statement instanceof Statement.CreateTable create) {
      return changes.createTable(create);
    } else if (statement instanceof Statement.CreateView create) {
      return changes.createView(create);
    } else if (statement instanceof Statement.AlterTable alter) {
      return changes.alter(alter);
    } else if (statement instanceof Statement.Drop drop) {
      changes.remove(Write.Kind.DROP, drop.names());
      return Outcome.write(drop.view() ? "DROP VIEW" : "DROP TABLE", null);
    } else if (statement instanceof Statement.Truncate truncate) {
      changes.remove(Write.Kind.TRUNCATE, truncate.tables());
      return Outcome.write("TRUNCATE", null);
    } else if (statement instanceof Statement.AttachPolicy policy && policy.attached()) {
      policy.tables().forEach(changes::attachPolicy);
    } else if (statement instanceof Statement.Other other && other.kind().equals("REFRESH")) {
      changes.refresh(other);
    }
    return null;
  }

  private void refresh(Statement.Other statement) {
    Name emptied = RefreshParser.emptiedView(statement.span(), context.dialect);
    if (emptied != null) {
      context.altered.add(InsertBinder.find(emptied, context).table());
    }
  }

  private void attachPolicy(Name name) {
    change(name, TableDraft::withPolicy);
  }

  private void change(Name name, UnaryOperator<TableDraft> change) {
    Found found = InsertBinder.find(name, context);
    Table changed = change.apply(TableDraft.of(found.table().name(), found.table())).toTable();
    context.altered.add(changed);
    if (found.known()) {
      state.update(found, changed);
    }
  }

  /** Binds a view of the catalog as the statement that would create it. */
  public static Outcome catalogView(Table view, Context context) {
    Definition definition = context.views.define(new Found(view, true, false, false));
    Query query = definition.body();
    List<Field> fields = named(query, definition.columnNames(), context);
    Assignments assignments = new Assignments(view, context.dialect);
    assignments.add(fields, query.span());
    new SchemaChanges(new Scope(context, null))
        .write(
            Write.Kind.CREATE_VIEW,
            view,
            false,
            assignments.list(),
            query.root(),
            context.statement);
    return Outcome.write("CREATE VIEW", query);
  }

  /** The outputs of a query under the column list of the table or view that it makes. */
  private static List<Field> named(Query query, List<String> names, Context context) {
    List<Column> columns = query.columns();
    return InsertBinder.distinctlyNamed(
        names.size() >= columns.size()
            ? Positions.match(names, columns, context)
            : Field.renamed(Field.of(columns, context), names),
        context);
  }

  static Outcome selectInto(Into into, Query query, Context context) {
    SchemaChanges changes = new SchemaChanges(new Scope(context, null));
    Table table = Table.named(changes.newName(into.table(), into.temporary()));
    changes.createAs(
        Write.Kind.CREATE_TABLE, table, into.table(), into.temporary(), query, List.of());
    return Outcome.write("SELECT INTO", query);
  }

  private TableName newName(Name name, boolean temporary) {
    TableName written = context.tableName(name);
    return temporary ? written : state.nameFor(written);
  }

  private Outcome createTable(Statement.CreateTable create) {
    Span span = context.span(create.name());
    boolean temporary = create.temporary();
    Table table =
        TableDefinitions.table(create, context.dialect, state.asCatalog(span))
            .withName(newName(create.name(), temporary));
    create.definition().parents().forEach(parent -> change(parent, TableDraft::withChild));
    if (create.query() != null) {
      Query query = QueryBinder.bind(create.query(), scope);
      List<String> names = context.labels(CreatedTables.columnNames(create.definition()));
      createAs(Write.Kind.CREATE_TABLE, table, create.name(), temporary, query, names);
      return Outcome.write("CREATE TABLE AS", query);
    }
    if (create.cloneOf() != null) {
      TableRead read = read(create.cloneOf());
      table = CreatedTables.withFields(table, read.fields());
      copy(Write.Kind.CREATE_TABLE, read, table, temporary, span);
    } else if (create.like().isEmpty()) {
      write(Write.Kind.CREATE_TABLE, table, temporary, List.of(), null, span);
    }
    for (Name like : create.like()) {
      // It takes the columns and none of the rows.
      Relation model = read(like).relation();
      Expr none =
          new Expr.Literal(
              Expr.Literal.Kind.NUMBER, "0", Types.plain(SqlType.Kind.INTEGER), model.span());
      Relation rows = new Relation.Limit(model, none, null, false, false, model.span());
      write(Write.Kind.CREATE_TABLE, table, temporary, List.of(), rows, span);
    }
    if (!create.ifNotExists() || temporary || !state.find(table.name(), null, span).known()) {
      state.define(table, temporary);
    }
    return Outcome.write("CREATE TABLE", null);
  }

  private Outcome createView(Statement.CreateView create) {
    Table view =
        TableDefinitions.view(create, state.schemas(), context.dialect)
            .withName(newName(create.name(), create.temporary()));
    Query query = context.views.bindNew(Objects.requireNonNull(view.view()), create.query(), scope);
    Found replaced = state.replacedBy(view, create.temporary());
    if (replaced != null) {
      state.ties().replaced(replaced);
    }
    List<String> names = context.labels(CreatedTables.columnNames(create.definition()));
    createAs(Write.Kind.CREATE_VIEW, view, create.name(), create.temporary(), query, names);
    return Outcome.write(create.materialized() ? "CREATE MATERIALIZED VIEW" : "CREATE VIEW", query);
  }

  private void createAs(
      Write.Kind kind, Table bare, Name name, boolean temporary, Query query, List<String> names) {
    List<Field> fields = named(query, names, context);
    Table table = CreatedTables.withFields(bare, fields);
    Assignments assignments = new Assignments(table, context.dialect);
    assignments.add(fields, query.span());
    write(kind, table, temporary, assignments.list(), query.root(), context.span(name));
    state.define(table, temporary);
  }

  private void remove(Write.Kind kind, List<Name> names) {
    for (Name name : names) {
      Found found = InsertBinder.find(name, context);
      write(kind, found.table(), found.temporary(), List.of(), null, context.span(name));
      if (kind == Write.Kind.DROP) {
        state.drop(found);
      }
    }
  }

  private Outcome alter(Statement.AlterTable alter) {
    Found found = InsertBinder.find(alter.name(), context);
    TableName name = found.table().name();
    Span span = context.span(alter.name());
    state.ties().altered(found, alter);
    context.altered.add(found.table());
    for (Alteration action : alter.actions()) {
      if (action instanceof Alteration.RenameTo rename) {
        TableName written = context.tableName(rename.name());
        move(alter.name(), found, beside(name, written.parts()), context.span(rename.name()));
      } else if (action instanceof Alteration.SetSchema set) {
        List<String> parts = List.of(context.label(set.schema()), name.table());
        move(alter.name(), found, beside(name, parts), span);
      } else if (action instanceof Alteration.AppendFrom append) {
        copy(Write.Kind.INSERT, read(append.table()), found.table(), found.temporary(), span);
        context.altered.add(InsertBinder.find(append.table(), context).table());
      } else if (action instanceof Alteration.ChangeParent link) {
        change(link.parent(), TableDraft::withChild);
      } else if (action instanceof Alteration.SwapWith swap) {
        swap(alter.name(), found, swap.table());
      } else if (action instanceof Alteration.RenameColumn rename) {
        context.renamedColumns.add(
            new BoundStatement.RenamedColumn(
                found.table(),
                found.temporary(),
                context.label(rename.from()),
                context.label(rename.to())));
      }
    }
    if (!context.writes.isEmpty()) {
      return Outcome.write("ALTER TABLE", null);
    }
    if (found.known()) {
      state.update(found, TableDefinitions.altered(found.table(), alter, context.dialect));
    } else if (!alter.actions().isEmpty()) {
      state.alteredUnknown.add(name);
    }
    return Outcome.other("ALTER TABLE");
  }

  /** A new name takes the parts that it leaves out from the old one. */
  private static TableName beside(TableName old, List<String> written) {
    int missing = Math.max(0, old.parts().size() - written.size());
    List<String> parts = new ArrayList<>(old.parts().subList(0, missing));
    parts.addAll(written);
    return new TableName(parts);
  }

  private void move(Name from, Found found, TableName to, Span span) {
    Table moved = found.table().withName(to);
    copy(Write.Kind.RENAME, read(from), moved, found.temporary(), span);
    state.drop(found);
    state.update(found, moved);
  }

  private void swap(Name name, Found found, Name otherName) {
    Found other = InsertBinder.find(otherName, context);
    Table first = other.table().withName(found.table().name());
    Table second = found.table().withName(other.table().name());
    copy(Write.Kind.RENAME, read(otherName), first, found.temporary(), context.span(name));
    copy(Write.Kind.RENAME, read(name), second, other.temporary(), context.span(otherName));
    state.update(other, first);
    state.update(found, second);
  }

  private TableRead read(Name name) {
    TableReference reference =
        new TableReference(
            context.tableName(name), context.span(name), null, List.of(), List.of(), true);
    return context.views.scan(InsertBinder.find(name, context), reference);
  }

  /** A write of every column of {@code from}, under the same names. */
  private void copy(Write.Kind kind, TableRead from, Table target, boolean temporary, Span span) {
    Assignments assignments = new Assignments(target, context.dialect);
    assignments.add(from.fields(), from.relation().span());
    write(kind, target, temporary, assignments.list(), from.relation(), span);
  }

  private void write(
      Write.Kind kind,
      Table target,
      boolean temporary,
      List<Write.Assignment> columns,
      @Nullable Relation rows,
      Span span) {
    context.writes.add(new Write(kind, target, temporary, columns, rows, null, List.of(), span));
  }
}
