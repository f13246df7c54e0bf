package dev.sqlwright.bind.from;

import dev.sqlwright.bind.BindException;
import dev.sqlwright.bind.BindOptions;
import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.query.QueryBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.CreatedTables;
import dev.sqlwright.bind.statement.ScriptState;
import dev.sqlwright.bound.BindFault;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.ViewAsSubquery;
import dev.sqlwright.bound.ViewObstacle;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.View;
import dev.sqlwright.catalog.ViewSource;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.syntax.tree.WithClause;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expands the views of one statement, each once, or reads them as tables. */
public final class Views {
  /**
   * A view's parsed text. Its query is null when the text is not understood.
   *
   * @param opaque it is materialized, or recursive, so its text cannot stand in for its name
   */
  public record Parsed(
      Source source,
      dev.sqlwright.syntax.tree.@Nullable Query query,
      List<Identifier> columns,
      boolean opaque,
      String problem) {}

  /** A table or view that a text names itself, and not through another view. */
  public record Reference(TableReference written, ScriptState.Found found) {}

  /** A view's bound text. Its portability is judged only for a rewrite. */
  private record Expansion(Definition definition, @Nullable ViewPortability portability) {}

  /** Temp tables and permanent ones can share a name. */
  private record Key(TableName name, boolean temporary) {}

  /**
   * How many levels CREATE VIEW looks into the views that it reads. It reads no row, and without a
   * bound each view of a chain would bind all those before it.
   */
  private static final int LEVELS_UNDER_A_NEW_VIEW = 8;

  private final Context context;
  private final Map<Key, Expansion> expanded = new LinkedHashMap<>();
  private final Map<Key, ViewObstacle> refused = new HashMap<>(0);
  private List<Reference> references = new ArrayList<>();
  private int deepest = Integer.MAX_VALUE;
  private final Set<TableName> open = new LinkedHashSet<>();
  private ScriptState.@Nullable Found current;
  private @Nullable Span outermostUse;

  public Views(Context context) {
    this.context = context;
  }

  /** The view whose text is being bound. */
  ScriptState.@Nullable Found current() {
    return current;
  }

  /** Binds the query of a CREATE VIEW, and ties the view to the tables that it names. */
  public Query bindNew(View view, dev.sqlwright.syntax.tree.Query text, Scope scope) {
    deepest = view.materialized() ? deepest : LEVELS_UNDER_A_NEW_VIEW;
    Query query = QueryBinder.bind(text, scope);
    context.state.ties().tie(view, references);
    return query;
  }

  TableRead read(ScriptState.Found found, TableReference reference, Scope place) {
    references.add(new Reference(reference, found));
    TableRead read = expandOrScan(found, reference, place);
    ViewSource source = found.source();
    return source == null ? read : read.asSeenBy(source, context);
  }

  private TableRead expandOrScan(ScriptState.Found found, TableReference reference, Scope place) {
    Table table = found.table();
    View view = table.view();
    if (view == null
        || view.definition() == null
        || view.materialized()
        || view.hasPolicy()
        || open.size() >= deepest
        || !context.options.expands(found)) {
      return scan(found, reference);
    }
    Key key = new Key(table.name(), found.temporary());
    Expansion expansion = expanded.get(key);
    if (expansion != null && isVolatile(found)) {
      // A rewrite may compute an expanded view once for all its uses.
      return scan(found, reference.notPlain()).unexpandedFor(ViewObstacle.VOLATILE);
    } else if (expansion == null && !refused.containsKey(key)) {
      Parsed parsed = parse(view.definition());
      if (parsed.query() == null) {
        context.report(
            BindFault.Kind.UNREADABLE_VIEW,
            new Diagnostic(reference.span(), unreadable(table, parsed)));
      }
      if (parsed.query() == null || parsed.opaque()) {
        return scan(found, reference);
      }
      expansion = expandIfPortable(key, found, parsed, reference.span());
    }
    if (expansion == null) {
      return scan(found, reference).unexpandedFor(Objects.requireNonNull(refused.get(key)));
    }
    ViewAsSubquery standIn =
        expansion.portability() == null ? null : expansion.portability().at(place);
    return TableRead.of(expansion.definition(), reference, standIn, context);
  }

  private boolean isVolatile(ScriptState.Found view) {
    Expansion expansion = expanded.get(new Key(view.table().name(), view.temporary()));
    return expansion != null
        && expansion.portability() != null
        && expansion.portability().isVolatile();
  }

  private @Nullable Expansion expandIfPortable(
      Key key, ScriptState.Found found, Parsed parsed, Span use) {
    if (context.options.rewrites() && found.table().mayHidePolicy()) {
      refused.put(key, ViewObstacle.HIDDEN_POLICY);
      return null;
    }
    Context.Mark before = context.mark();
    int expandedBefore = expanded.size();
    List<Reference> around = references;
    List<Reference> own = new ArrayList<>();
    references = own;
    Definition definition = expand(found, parsed, use);
    references = around;
    ViewPortability portability =
        !context.options.rewrites()
            ? null
            : new ViewPortability(
                Objects.requireNonNull(found.table().view()),
                Objects.requireNonNull(parsed.query()),
                definition,
                own,
                own.stream().anyMatch(read -> isVolatile(read.found())),
                context);
    if (portability != null && portability.obstacle() != null) {
      refused.put(key, portability.obstacle());
      context.forgetSince(before);
      List.copyOf(expanded.keySet())
          .subList(expandedBefore, expanded.size())
          .forEach(expanded::remove);
      return null;
    }
    Expansion expansion = new Expansion(definition, portability);
    expanded.put(key, expansion);
    context.definitions.add(definition);
    return expansion;
  }

  public TableRead scan(ScriptState.Found found, TableReference reference) {
    return TableRead.of(withColumns(found), found.known(), reference, context);
  }

  /** The definition of a view that has a text, whether or not a query may expand it. */
  public Definition define(ScriptState.Found view) {
    Parsed parsed = parse(context.statement);
    if (parsed.query() == null) {
      throw new BindException(context.statement, unreadable(view.table(), parsed));
    }
    return expand(view, parsed, context.statement);
  }

  private static String unreadable(Table view, Parsed parsed) {
    return "view " + view.name() + " is read as a table: " + parsed.problem();
  }

  private Definition expand(ScriptState.Found found, Parsed parsed, Span use) {
    Table table = found.table();
    if (open.isEmpty()) {
      outermostUse = use;
    }
    if (!open.add(table.name())) {
      throw new BindException(Objects.requireNonNull(outermostUse), cycle(table.name()));
    }
    Source outerSource = context.source;
    ScriptState.Found outerView = current;
    context.source = parsed.source();
    current = found;
    Query body = QueryBinder.bind(Objects.requireNonNull(parsed.query()), new Scope(context, null));
    Span span = context.span(0, parsed.source().text().length());
    context.source = outerSource;
    current = outerView;
    open.remove(table.name());
    List<String> names = context.labels(parsed.columns());
    return new Definition(
        table.name().toString(),
        body,
        names,
        table,
        false,
        false,
        WithClause.Materialization.NEVER,
        span,
        null);
  }

  private String cycle(TableName repeated) {
    StringBuilder path = new StringBuilder();
    for (TableName name : open) {
      if (!path.isEmpty() || name.equals(repeated)) {
        path.append(name).append(" -> ");
      }
    }
    return "views form a cycle: " + path + repeated;
  }

  /** The table, with the columns of its definition if it is a view that lists none. */
  public Table withColumns(ScriptState.Found found) {
    Table table = found.table();
    Span text = table.view() == null ? null : table.view().definition();
    if (text == null || table.columnsComplete() || found.madeByScript()) {
      return table;
    }
    Map<TableName, Table> described = context.state.describedViews;
    // The entry made first ends a cycle of views, whose columns then stay unknown.
    Table earlier = described.putIfAbsent(table.name(), table);
    if (earlier != null) {
      return earlier;
    }
    Parsed parsed = parse(text);
    if (parsed.query() == null) {
      return table;
    }
    Context apart =
        new Context(context.dialect, context.state, BindOptions.NO_EXPANSION, context.statement);
    try {
      Definition definition = apart.views.expand(found, parsed, context.statement);
      List<Field> fields =
          Field.renamed(Field.of(definition.body().columns(), apart), definition.columnNames());
      Table complete = CreatedTables.withFields(table, fields);
      described.put(table.name(), complete);
      return complete;
    } catch (BindException unusable) {
      // Reading the view does not depend on its text, so this costs only the column list.
      return table;
    }
  }

  private Parsed parse(Span text) {
    IdentityHashMap<Span, Parsed> cache = context.state.parsedViews;
    Parsed parsed = cache.get(text);
    if (parsed == null) {
      parsed = parseText(text);
      cache.put(text, parsed);
    }
    return parsed;
  }

  private Parsed parseText(Span text) {
    Source source = text.source();
    if (text.start() > 0 || text.end() < source.text().length()) {
      source = source.derive(text.text(), offset -> offset + text.start());
    }
    Script script = Parser.parse(source, context.dialect);
    if (!script.errors().isEmpty()) {
      String problem = "its text does not parse: " + script.errors().get(0).message();
      return new Parsed(source, null, List.of(), false, problem);
    }
    for (Statement statement : script.statements()) {
      if (statement instanceof Statement.Select select) {
        return new Parsed(source, select.query(), List.of(), false, "");
      } else if (statement instanceof Statement.CreateView view) {
        List<Identifier> columns = CreatedTables.columnNames(view.definition());
        return new Parsed(
            source, view.query(), columns, view.materialized() || view.recursive(), "");
      }
    }
    return new Parsed(source, null, List.of(), false, "its text holds no query");
  }
}
