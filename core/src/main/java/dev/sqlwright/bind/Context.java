package dev.sqlwright.bind;

import dev.sqlwright.bind.expression.Types;
import dev.sqlwright.bind.from.Views;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.RestColumnResolver;
import dev.sqlwright.bind.statement.ScriptState;
import dev.sqlwright.bound.BindFault;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.ddl.TableDefinitions;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.tree.ColumnList;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Query.Into;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.LetterCase;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the binding of one statement gathers, and the text that it is reading at the moment. */
public final class Context {
  /** Far more than an engine accepts; stars over joins of stars double at every level. */
  private static final int MAX_COLUMNS = 2_000_000;

  public final Dialect dialect;
  public final ScriptState state;
  public final BindOptions options;
  public final Span statement;
  public final List<Definition> definitions = new ArrayList<>();
  public final List<BindFault> faults = new ArrayList<>();
  public final List<Write> writes = new ArrayList<>();
  public final List<Block> blocks = new ArrayList<>();
  public final List<Span> unbound = new ArrayList<>(0);
  public final List<BoundStatement.RenamedColumn> renamedColumns = new ArrayList<>(0);
  public final List<Table> altered = new ArrayList<>(0);
  public final Views views = new Views(this);

  /** The first parts of the qualified table names met so far, in lower case. */
  public final Set<String> schemas = new HashSet<>();

  /**
   * The names of catalog columns that only quotes could give, unless the file changed their case.
   */
  public final Set<String> doubtfulSpellings = new HashSet<>(0);

  /** The statement's text, or that of the view being expanded. */
  public Source source;

  public @Nullable Into into;

  /** Whether some table lists only part of its columns, so that their positions mean nothing. */
  public boolean partlyKnownTables;

  /** Where the columns marked with {@code (+)} are noted, while a WHERE term is bound. */
  public @Nullable List<Expr> plusMarks;

  /** The outputs that are a bare literal, whose type a set operation may decide. */
  public final Map<Column, Expr> literals = new HashMap<>();

  /** In the steps of a pipe, the table aliases under which the outputs of a star were read. */
  public @Nullable Map<Column, List<String>> pipedAliases;

  /** The name last met as the argument of a function that is usually given a whole row. */
  public @Nullable Identifier rowArgument;

  /** Whether the query being bound locks the rows that it reads. */
  public boolean locking;

  private final Map<Column, RestColumnResolver> resolvers = new HashMap<>();
  private int columnCount;

  public Context(Dialect dialect, ScriptState state, BindOptions options, Span statement) {
    this.dialect = dialect;
    this.state = state;
    this.options = options;
    this.statement = statement;
    this.source = statement.source();
  }

  /** The type of a choice among the values. */
  public SqlType commonType(List<Expr> values) {
    return Types.common(values, dialect.typeSystem());
  }

  public boolean has(Capability capability) {
    return dialect.has(capability);
  }

  public void report(BindFault.Kind kind, Diagnostic diagnostic) {
    faults.add(new BindFault(kind, diagnostic));
  }

  public Span span(Node node) {
    return new Span(source, node.start(), node.end());
  }

  public Span span(int start, int end) {
    return new Span(source, start, end);
  }

  public Column column(String name, SqlType type) {
    return new Column(nextId(), name, type);
  }

  /** A rest column, behind which {@code resolver} finds columns by name. */
  public Column rest(RestColumnResolver resolver) {
    Column rest = Column.rest(nextId());
    resolvers.put(rest, resolver);
    return rest;
  }

  private int nextId() {
    if (columnCount == MAX_COLUMNS) {
      throw new BindException(
          statement, "the statement's tables and subqueries pass the limit of 2,000,000 columns");
    }
    return columnCount++;
  }

  public RestColumnResolver resolver(Column rest) {
    return Objects.requireNonNull(resolvers.get(rest));
  }

  /** For an operator that passes a rest column on and must learn of what is found behind it. */
  public void replaceResolver(Column rest, RestColumnResolver resolver) {
    resolvers.put(rest, resolver);
  }

  /** How much has been gathered at some moment. */
  public record Mark(int definitions, int blocks, int faults) {}

  public Mark mark() {
    return new Mark(definitions.size(), blocks.size(), faults.size());
  }

  /** Drops what was gathered from a view that is read as a table after all. */
  public void forgetSince(Mark mark) {
    definitions.subList(mark.definitions(), definitions.size()).clear();
    blocks.subList(mark.blocks(), blocks.size()).clear();
    faults.subList(mark.faults(), faults.size()).clear();
  }

  public int columnCount() {
    return columnCount;
  }

  /** The name as the engine stores it. */
  public String label(Identifier name) {
    if (has(Capability.KEEPS_NAME_CASE)) {
      return name.text();
    }
    return key(name);
  }

  public List<String> labels(@Nullable ColumnList list) {
    return list == null ? List.of() : labels(list.names());
  }

  public List<String> labels(List<Identifier> names) {
    List<String> labels = new ArrayList<>(names.size());
    for (Identifier name : names) {
      labels.add(label(name));
    }
    return labels;
  }

  public TableName tableName(Name name) {
    List<String> parts = new ArrayList<>(name.parts().size());
    for (Identifier part : name.parts()) {
      parts.add(label(part));
    }
    if (parts.size() == 2 && source.text().startsWith("..", name.parts().get(0).end())) {
      // database..table
      parts.add(1, dialect.fold("public", false));
    }
    return has(Capability.UPPER_CASE_NAMES)
        ? TableDefinitions.shownAsWritten(parts, name)
        : new TableName(parts);
  }

  /** Equal for two names of columns, aliases or CTEs exactly when the engine takes them for one. */
  public String key(Identifier name) {
    return name.quoted() || has(Capability.UPPER_CASE_NAMES)
        ? dialect.fold(name.text(), name.quoted())
        : name.lower();
  }

  /** The same, of a name as the engine stores it. */
  public String key(String stored) {
    return dialect.fold(stored, true);
  }

  /** Of the fields that have one name in any letter case, those that have exactly this one. */
  public List<Field> spelledAs(String stored, List<Field> fields) {
    if (!has(Capability.CASE_SENSITIVE_QUOTED_NAMES)
        || fields.isEmpty()
        || (fields.size() == 1 && fields.get(0).name.equals(stored))) {
      return fields;
    }
    return fields.stream().filter(field -> field.name.equals(stored)).toList();
  }

  /** What fields are indexed by, since a catalog file may spell them in another letter case. */
  public static String lower(String name) {
    return LetterCase.lower(name);
  }

  /** Notes expressions that have no place in the tree, unless they are literals. */
  public void leaveUnbound(List<Expression> expressions) {
    for (Expression expression : expressions) {
      if (!(expression instanceof Expression.Literal)) {
        unbound.add(span(expression));
      }
    }
  }
}
