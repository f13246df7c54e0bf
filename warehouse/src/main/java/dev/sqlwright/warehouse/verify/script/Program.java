package dev.sqlwright.warehouse.verify.script;

import dev.sqlwright.bind.BindOptions;
import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.UniqueKeys;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A script as verify runs it: statements that prepare scratch tables, then the one query whose rows
 * count. A write around that query is never run, nor is any write to a table of the user's.
 */
public final class Program {
  /** Statements that neither write nor change the rows of a query. */
  private static final Pattern HARMLESS =
      Pattern.compile("(BEGIN|START|COMMIT|END|SET|RESET|ANALY[SZ]E|LOCK|CLOSE|FETCH)\\b.*");

  private static final Pattern TUNING =
      Pattern.compile(
          "(?i)(?:ANALY[SZ]E|CREATE\\s+INDEX\\s+(?:\\w+\\s+)?ON)\\s+(?:pg_temp\\.)?\"?(#?\\w+)\"?"
              + "\\s*(?:\\([\\w\\s,\"]*\\))?");

  private final Dialect dialect;
  private final List<Step> steps = new ArrayList<>();
  private final List<BoundStatement> skipped = new ArrayList<>();
  private final List<Span> lasting = new ArrayList<>();
  private final IdentityHashMap<Relation.Scan, Scratch> scratchScans = new IdentityHashMap<>();
  private final Map<String, Scratch> existing = new HashMap<>();
  private final Set<String> scratchNames = new LinkedHashSet<>();

  /** A table that the script makes, with the query that last filled it. */
  private record Scratch(String name, @Nullable Query filling) {}

  private Program(Dialect dialect) {
    this.dialect = dialect;
  }

  public static Program read(Source source, Dialect dialect, Catalog catalog) {
    BoundScript bound = Binder.bind(source, dialect, catalog, BindOptions.DEFAULT);
    if (!bound.errors().isEmpty()) {
      throw new Unverifiable("The SQL could not be read.", bound.errors());
    }
    List<Statement> statements = Parser.parse(source, dialect).statements();
    int last = -1;
    Program program = new Program(dialect);
    for (int i = 0; i < bound.statements().size(); i++) {
      last = bound.statements().get(i).query() == null ? last : i;
    }
    if (last < 0 || statements.size() != bound.statements().size()) {
      throw Unverifiable.input(
          new Span(source, 0, 0),
          "there is no query to compare",
          "give a SELECT, alone or inside INSERT, CREATE TABLE AS or UNLOAD");
    }
    for (Statement statement : statements.subList(0, last)) {
      Name created = createdBy(statement);
      if (created != null) {
        program.scratchNames.add(key(created));
      }
    }
    for (int i = 0; i < statements.size(); i++) {
      program.add(statements.get(i), bound.statements().get(i), Integer.compare(i, last));
    }
    return program;
  }

  /**
   * Sorts a statement into those that run and those that do not.
   *
   * @param order whether it comes before the result query, is it, or comes after
   */
  private void add(Statement syntax, BoundStatement bound, int order) {
    if (Syntax.any(syntax, node -> node instanceof dev.sqlwright.syntax.tree.Query.Modification)) {
      throw Unverifiable.input(
          bound.span(), "a CTE of this statement writes to a table", "verify runs no such write");
    }
    Name created = createdBy(syntax);
    String changed = changedScratch(bound);
    Matcher tuning = TUNING.matcher(bound.span().text());
    if (order == 0) {
      addStep(syntax, bound, "");
    } else if (syntax instanceof Statement.Drop drop
        && drop.names().stream().map(Program::key).allMatch(scratchNames::contains)) {
      // Dropping what does not exist yet is left out: it could only hit a table of the user's.
      for (Name name : drop.names()) {
        if (order < 0 && existing.remove(key(name)) != null) {
          addStep(syntax, bound, key(name));
        }
      }
    } else if (order < 0 && created != null) {
      addStep(syntax, bound, key(created));
      existing.put(key(created), new Scratch(key(created), bound.query()));
      if (!isTemporary(syntax)) {
        lasting.add(bound.span());
      }
    } else if (order < 0 && changed != null) {
      addStep(syntax, bound, changed);
      if (bound.query() != null) {
        existing.put(changed, new Scratch(changed, bound.query()));
      }
    } else if (bound.kind() == BoundStatement.Kind.QUERY) {
      throw Unverifiable.input(
          bound.span(),
          "this is one of several queries",
          "verify compares one query, after any temp tables that it needs");
    } else if (tuning.matches() && existing.containsKey(lower(tuning.group(1)))) {
      if (order < 0) {
        addStep(syntax, bound, lower(tuning.group(1)));
      }
    } else if (syntax instanceof Statement.Use && order < 0) {
      addStep(syntax, bound, "");
    } else if (!(syntax instanceof Statement.Use)
        && !(syntax instanceof Statement.Other other && HARMLESS.matcher(other.kind()).matches())) {
      skipped.add(bound);
      lasting.add(bound.span());
    }
  }

  private void addStep(Statement syntax, BoundStatement bound, String scratch) {
    Step step = new Step(syntax, bound, Trees.all(bound), scratch);
    steps.add(step);
    for (Relation.Scan scan : Trees.only(Relation.Scan.class, step.relations())) {
      Scratch read = existing.get(key(scan.reference().written().toString()));
      // A view keeps reading the table that it was created on, whatever hides its name now.
      boolean inView = scan.span().source().written() != bound.span().source().written();
      if (read != null && !inView) {
        scratchScans.put(scan, read);
      }
    }
  }

  private @Nullable String changedScratch(BoundStatement bound) {
    if (bound.writes().size() != 1) {
      return null;
    }
    Write write = bound.writes().get(0);
    String name = key(write.span().text().replace("\"", ""));
    return switch (write.kind()) {
      case INSERT, UPDATE, DELETE -> existing.containsKey(name) ? name : null;
      default -> null;
    };
  }

  private static @Nullable Name createdBy(Statement statement) {
    if (statement instanceof Statement.CreateTable table) {
      return table.external() ? null : table.name();
    } else if (statement instanceof Statement.CreateView view) {
      return view.name();
    }
    dev.sqlwright.syntax.tree.Query.Into into = Syntax.into(statement);
    return into == null ? null : into.table();
  }

  private static boolean isTemporary(Statement creation) {
    dev.sqlwright.syntax.tree.Query.Into into = Syntax.into(creation);
    return (creation instanceof Statement.CreateTable table && table.temporary())
        || (creation instanceof Statement.CreateView view && view.temporary())
        || (into != null && (into.temporary() || into.table().text().startsWith("#")));
  }

  private static String key(Name name) {
    return key(name.text());
  }

  private static String key(String name) {
    return lower(name).replaceFirst("^pg_temp\\.", "");
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public Dialect dialect() {
    return dialect;
  }

  /** What is run, with the result last. */
  public List<Step> steps() {
    return steps;
  }

  public List<Step> setup() {
    return steps.subList(0, steps.size() - 1);
  }

  public Step result() {
    return steps.get(steps.size() - 1);
  }

  public Query query() {
    return Objects.requireNonNull(result().bound().query());
  }

  /** Whether the result goes to the client, and not into a table or to files. */
  public boolean returnsRows() {
    return result().bound().kind() == BoundStatement.Kind.QUERY;
  }

  /** The statements that write elsewhere, and so are not run. */
  public List<BoundStatement> skipped() {
    return skipped;
  }

  public Set<String> scratchNames() {
    return scratchNames;
  }

  public boolean isScratch(Relation.Scan scan) {
    return scratchScans.containsKey(scan);
  }

  public String scratchName(Relation.Scan scan) {
    return Objects.requireNonNull(scratchScans.get(scan)).name();
  }

  /** The query whose rows a scan of a scratch table reads. */
  public @Nullable Query fillingOf(Relation.Scan scan) {
    Scratch scratch = scratchScans.get(scan);
    return scratch == null ? null : scratch.filling();
  }

  /** The column of {@link #fillingOf} that a column of the scan holds. */
  public @Nullable Column sourceOf(Relation.Scan scan, Column column) {
    Query filling = fillingOf(scan);
    int index = filling == null ? -1 : scan.columns().indexOf(column);
    return filling == null || index < 0 || index >= filling.columns().size()
        ? null
        : filling.columns().get(index);
  }

  public List<Relation> relations() {
    return steps.stream().flatMap(step -> step.relations().stream()).toList();
  }

  /** How many times it names a table, view or CTE. */
  public int reads() {
    return (int)
        relations().stream()
            .filter(
                relation -> relation instanceof Relation.Scan || relation instanceof Relation.Use)
            .count();
  }

  /** How many characters of SQL are run. */
  public long length() {
    return steps.stream()
        .map(step -> step.bound().span())
        .mapToLong(span -> span.end() - span.start())
        .sum();
  }

  /** The LIMIT that cuts the result itself. */
  public Relation.@Nullable Limit limit() {
    return query().root() instanceof Relation.Limit limit ? limit : null;
  }

  /** The keys that order the result; none if it has no ORDER BY. */
  public List<SortKey> order() {
    Relation.Limit limit = limit();
    return (limit == null ? query().root() : limit.input()) instanceof Relation.Sort sort
        ? sort.keys()
        : List.of();
  }

  /** Whether a row of the result is the 0 and NULL that aggregates give when they find no rows. */
  public boolean isTotalOfNothing(List<? extends @Nullable Object> row) {
    return reads() > 0
        && row.stream().allMatch(value -> value == null || value.toString().matches("0(\\.0*)?"))
        && new UniqueKeys().atMostOneRow(query().root());
  }

  /** Whether the catalog lets us list the result's columns. */
  public boolean knowsColumns() {
    return query().columns().stream().noneMatch(Column::isRest);
  }

  /** Refuses a script that would leave a trace in the user's database. */
  public void requireTemporaryWrites() {
    if (!lasting.isEmpty()) {
      throw Unverifiable.input(
          lasting.get(0),
          "this statement could change something other than a temp table of the script",
          "inside your database verify writes only temp tables; remove it, or use CREATE TEMP TABLE");
    }
  }
}
