package dev.sqlwright.bind.statement;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.query.Cte;
import dev.sqlwright.bind.query.OutputNames;
import dev.sqlwright.bind.query.QueryBinder;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.BoundStatement.Kind;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query.Into;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Binds one statement of any kind, and brings the session's state up to date. */
public final class StatementBinder {
  /** What a statement turned out to be. Its writes are gathered in the context. */
  record Outcome(Kind kind, String verb, @Nullable Query query) {
    static Outcome write(String verb, @Nullable Query query) {
      return new Outcome(Kind.WRITE, verb, query);
    }

    static Outcome other(String verb) {
      return new Outcome(Kind.OTHER, verb, null);
    }
  }

  private static final List<String> SCRIPT_VERBS =
      List.of(
          "ASSERT BREAK CASE CONTINUE DECLARE ELSEIF ELSIF EXECUTE EXIT FOR FOREACH IF LET PERFORM RAISE RETURN SET UNTIL WHEN WHILE"
              .split(" "));

  private StatementBinder() {}

  public static BoundStatement bind(Statement statement, Context context) {
    Name routine =
        statement instanceof Statement.Call call
            ? call.procedure()
            : statement instanceof Statement.CreateRoutine create ? create.name() : null;
    Outcome outcome = bind(statement, new Scope(context, null));
    return finish(outcome, routine == null ? null : context.tableName(routine), context);
  }

  public static BoundStatement finish(
      Outcome outcome, @Nullable TableName routine, Context context) {
    // A query whose CTEs change tables is a write.
    Kind kind = context.writes.isEmpty() ? outcome.kind() : Kind.WRITE;
    return new BoundStatement(
        kind,
        outcome.verb(),
        context.statement,
        outcome.query(),
        context.writes,
        context.definitions,
        context.blocks,
        context.unbound,
        context.faults,
        context.columnCount(),
        routine,
        context.renamedColumns,
        context.altered);
  }

  /** The rows that a data-modifying CTE returns. */
  public static Query returning(Statement statement, Scope scope) {
    if (statement instanceof Statement.With with) {
      return returning(with.body(), Cte.declare(with.with(), scope));
    }
    Query query =
        statement instanceof Statement.Insert insert
            ? InsertBinder.returning(insert, scope)
            : bind(statement, scope).query();
    Span span = statement.span();
    return query != null
        ? query
        : new Query(new Relation.Values(List.of(), List.of(), span), List.of(), span);
  }

  private static Outcome bind(Statement statement, Scope scope) {
    if (statement instanceof Statement.Select select) {
      Query query = QueryBinder.bind(select.query(), scope);
      SessionChanges.followSetConfig(query, scope.context);
      Into into = scope.context.into;
      return into == null
          ? new Outcome(Kind.QUERY, BoundStatement.SELECT, query)
          : SchemaChanges.selectInto(into, query, scope.context);
    } else if (statement instanceof Statement.With with) {
      return bind(with.body(), Cte.declare(with.with(), scope));
    } else if (statement instanceof Statement.Insert insert) {
      return InsertBinder.insert(insert, scope);
    } else if (statement instanceof Statement.InsertAll insert) {
      return InsertBinder.insertAll(insert, scope);
    } else if (statement instanceof Statement.MultiInsert multi) {
      for (Statement insert : multi.inserts()) {
        bind(insert, scope);
      }
      return Outcome.write("INSERT", null);
    } else if (statement instanceof Statement.Load load) {
      return InsertBinder.load(load, scope);
    } else if (statement instanceof Statement.Update update) {
      return ChangeBinder.update(update, scope);
    } else if (statement instanceof Statement.Delete delete) {
      return ChangeBinder.delete(delete, scope);
    } else if (statement instanceof Statement.Merge merge) {
      return ChangeBinder.merge(merge, scope);
    }
    Outcome changed = SchemaChanges.bind(statement, scope);
    return changed != null ? changed : withoutWrites(statement, scope);
  }

  private static Outcome withoutWrites(Statement statement, Scope scope) {
    Context context = scope.context;
    if (statement instanceof Statement.DeclareCursor cursor) {
      return new Outcome(Kind.EXPORT, "DECLARE CURSOR", QueryBinder.bind(cursor.query(), scope));
    } else if (statement instanceof Statement.Unload unload) {
      String verb = firstWord(statement);
      context.source = unload.query().source();
      return new Outcome(Kind.EXPORT, verb, QueryBinder.bind(unload.query().query(), scope));
    } else if (statement instanceof Statement.Explain explain) {
      return explain.runs() && explain.statement().source() == explain.source()
          ? bind(explain.statement(), scope)
          : Outcome.other(firstWord(statement));
    } else if (statement instanceof Statement.Evaluate evaluate) {
      Query query = evaluated(evaluate.expressions(), scope);
      // A declaration or an assignment starts with its variable, which is no verb.
      String word = firstWord(statement);
      String verb = SCRIPT_VERBS.contains(word) ? word : "EXPRESSION";
      return new Outcome(query == null ? Kind.OTHER : Kind.EXPORT, verb, query);
    } else if (statement instanceof Statement.Call call) {
      return new Outcome(Kind.HIDDEN, "CALL", evaluated(call.arguments(), scope));
    } else if (statement instanceof Statement.DynamicSql dynamic) {
      return new Outcome(
          Kind.HIDDEN, firstWord(statement), evaluated(dynamic.expressions(), scope));
    } else if (statement instanceof Statement.Use use) {
      SessionChanges.use(use, context);
    } else if (statement instanceof Statement.CreateRoutine routine) {
      context.state.defineFunction(routine.name().last().lower());
      return Outcome.other("CREATE ROUTINE");
    } else if (statement instanceof Statement.RenameFunction rename) {
      context.state.renameFunction(rename.name().last().lower());
      return Outcome.other("ALTER FUNCTION");
    } else if (statement instanceof Statement.RenameSchema rename) {
      context.state.ties().renamed(rename);
      return Outcome.other("ALTER SCHEMA");
    } else if (statement instanceof Statement.Other other) {
      SessionChanges.followTransaction(other, context.state);
    }
    return Outcome.other(
        statement instanceof Statement.Other other ? other.kind() : firstWord(statement));
  }

  /** The values that a script computes, as a query, if they read any table. */
  private static @Nullable Query evaluated(List<Expression> expressions, Scope scope) {
    Context context = scope.context;
    scope.variables = true;
    List<Expr> values = ExpressionBinder.bind(expressions, scope);
    boolean reads = false;
    List<Column> columns = new ArrayList<>();
    for (Expr value : values) {
      reads |= Exprs.hasSubquery(value);
      columns.add(context.column(OutputNames.ofValues(columns.size(), context), value.type()));
    }
    Span span = context.statement;
    return reads
        ? new Query(new Relation.Values(columns, List.of(values), span), columns, span)
        : null;
  }

  private static String firstWord(Statement statement) {
    String text = statement.source().text();
    int end = statement.start();
    while (end < statement.end() && Character.isLetter(text.charAt(end))) {
      end++;
    }
    return end == statement.start()
        ? "EXPRESSION"
        : text.substring(statement.start(), end).toUpperCase(Locale.ROOT);
  }
}
