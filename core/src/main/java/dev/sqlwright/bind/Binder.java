package dev.sqlwright.bind;

import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.SchemaChanges;
import dev.sqlwright.bind.statement.ScriptState;
import dev.sqlwright.bind.statement.StatementBinder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.View;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses SQL and resolves its names. An instance is a session: it remembers the tables that earlier
 * statements created, renamed or dropped, and is not safe to share between threads.
 */
public final class Binder {
  private final Dialect dialect;
  private final Catalog catalog;
  private final BindOptions options;
  private final ScriptState state;

  public Binder(Dialect dialect, Catalog catalog, BindOptions options) {
    this(dialect, catalog, options, new ScriptState(dialect, catalog));
  }

  private Binder(Dialect dialect, Catalog catalog, BindOptions options, ScriptState state) {
    this.dialect = dialect;
    this.catalog = catalog;
    this.options = options;
    this.state = state;
  }

  /** A session that goes on from here by itself, and leaves this one as it is. */
  public Binder fork() {
    return fork(catalog);
  }

  /** The same over another version of its catalog. */
  public Binder fork(Catalog changed) {
    return new Binder(dialect, changed, options, state.copy(changed));
  }

  public Catalog catalog() {
    return catalog;
  }

  public static BoundScript bind(Source source, Dialect dialect, Catalog catalog) {
    return bind(source, dialect, catalog, BindOptions.DEFAULT);
  }

  public static BoundScript bind(
      Source source, Dialect dialect, Catalog catalog, BindOptions options) {
    return new Binder(dialect, catalog, options).next(source);
  }

  /** Binds the session's next piece of text: one statement or many. */
  public BoundScript next(Source source) {
    List<BoundStatement> statements = new ArrayList<>();
    catalog.expect(source);
    Script script = Parser.parse(source, dialect);
    List<Diagnostic> errors = next(script, statements::add);
    return new BoundScript(source, statements, errors, script.variables());
  }

  /** Hands over each statement as soon as it is bound, and returns the errors in text order. */
  public List<Diagnostic> next(Source source, Consumer<BoundStatement> receiver) {
    catalog.expect(source);
    return next(Parser.parse(source, dialect), receiver);
  }

  /** The same for text that is parsed already, and that the catalog has been told to expect. */
  public List<Diagnostic> next(Script script, Consumer<BoundStatement> receiver) {
    List<Diagnostic> errors = new ArrayList<>(script.errors());
    for (Statement statement : script.statements()) {
      BoundStatement bound;
      try {
        Context context = new Context(dialect, state, options, statement.span());
        bound = StatementBinder.bind(statement, context);
      } catch (BindException refused) {
        errors.add(refused.diagnostic());
        continue;
      }
      receiver.accept(bound);
    }
    if (errors.size() > 1) {
      errors.sort(Comparator.comparingInt(e -> e.span().source().writtenOffset(e.span().start())));
    }
    return errors;
  }

  /** A value that a script computes in {@code statement}; null if it cannot be bound. */
  public @Nullable Expr value(Expression value, Span statement) {
    Scope scope = new Scope(new Context(dialect, state, options, statement), null);
    scope.variables = true;
    try {
      return ExpressionBinder.bind(value, scope);
    } catch (BindException refused) {
      return null;
    }
  }

  /** A view of the catalog, as the statement that would create it. Empty if it has no text. */
  public BoundScript view(Table view) {
    Span text = view.view() == null ? null : view.view().definition();
    if (text == null) {
      return new BoundScript(Source.of(view.name().toString(), ""), List.of(), List.of());
    }
    Context context = new Context(dialect, state, options, text);
    try {
      BoundStatement bound =
          StatementBinder.finish(SchemaChanges.catalogView(view, context), null, context);
      return new BoundScript(text.source(), List.of(bound), List.of());
    } catch (BindException refused) {
      return new BoundScript(text.source(), List.of(), List.of(refused.diagnostic()));
    }
  }

  /** The permanent tables and views that the session has created or altered, as they now are. */
  public List<Table> definedTables() {
    return state.defined();
  }

  /** Whether the search path is still the one under which the view was made. */
  public boolean hasPathOf(View view) {
    return state.hasPathOf(view);
  }

  /** The tables that the session has altered without knowing them. */
  public List<TableName> alteredTables() {
    return List.copyOf(state.alteredUnknown);
  }
}
