package dev.sqlwright.catalog.ddl;

import dev.sqlwright.api.Problem;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.DraftSet;
import dev.sqlwright.catalog.QueryColumns;
import dev.sqlwright.catalog.SameNamedTables;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.catalog.TableDraft;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.TableSource;
import dev.sqlwright.catalog.ViewSource;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.IndexParser;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.syntax.tree.Alteration;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a file of DDL by applying its statements in order. */
public final class DdlFile implements Catalog {
  private final Dialect dialect;
  private final SearchPath path;
  private final List<TableSource> sources;
  private final DraftSet drafts;
  private final DdlMemory memory;
  private final List<Problem> errors;
  private Dialect parsedAs;
  private @Nullable QueryColumns queryColumns;
  private @Nullable String database;
  private List<String> schemas = List.of();

  public DdlFile(
      Dialect dialect,
      SearchPath path,
      List<TableSource> earlier,
      DraftSet drafts,
      DdlMemory memory,
      List<Problem> errors) {
    this.dialect = dialect;
    this.parsedAs = dialect;
    this.path = path;
    this.sources = new ArrayList<>(earlier);
    this.sources.add(drafts);
    this.drafts = drafts;
    drafts.fromDdl = true;
    this.memory = memory;
    this.errors = errors;
  }

  public void read(Source source) {
    Script script = Parser.parse(source, dialect);
    if (!script.errors().isEmpty() && dialect != Dialect.REDSHIFT) {
      // One schema file serves a cluster and the PostgreSQL on which its queries are tried.
      Script withKeys = Parser.parse(source, Dialect.REDSHIFT);
      if (withKeys.errors().isEmpty()) {
        script = withKeys;
        parsedAs = Dialect.REDSHIFT;
      }
    }
    Span routine = null;
    for (Statement statement : script.statements()) {
      if (statement instanceof Statement.CreateRoutine create) {
        routine = statement.span();
        memory.functions.add(create.name().last().lower());
      } else if (statement.source() == source
          && (routine == null || !routine.contains(statement.span()))) {
        apply(statement);
      }
    }
    for (int i = 0; i < script.errors().size(); i++) {
      Span unparsed = script.unparsed().get(i);
      if (unparsed.source() == source && UnparsedDdl.couldMatter(unparsed)) {
        errors.add(Problem.of(script.errors().get(i)));
      }
    }
  }

  private void apply(Statement statement) {
    if (statement instanceof Statement.CreateTable create && !create.temporary()) {
      TableName name = placed(create.name());
      TableDraft known = drafts.get(name);
      if (!create.ifNotExists() || known == null || !known.isDefined()) {
        TableDraft draft = TableDefinitions.draft(name, create, dialect, this);
        if (create.query() != null) {
          addQueryColumns(create, draft);
        }
        create(draft);
      }
      for (Name parent : create.definition().parents()) {
        toChange(parent).withChild();
      }
    } else if (statement instanceof Statement.CreateView create && !create.temporary()) {
      TableDraft view = TableDefinitions.draft(placed(create.name()), create, dialect);
      view.searchPath = schemas;
      if (dialect.has(Capability.BOUND_VIEWS) && !create.lateBinding()) {
        view.sources = sourcesOf(create);
      }
      changeViewsOf(view.name(), ViewSource::afterRedefinition);
      create(view);
    } else if (statement instanceof Statement.AlterTable alter) {
      if (!alter.actions().stream().allMatch(Alteration.DropConstraint.class::isInstance)) {
        alter(alter);
      } else if (alter.actions().stream().anyMatch(TableDefinitions::mayDropKey)) {
        dropKey(alter.name());
      }
    } else if (statement instanceof Statement.AttachPolicy policy && policy.attached()) {
      // DETACH is not followed: other policies may remain.
      for (Name name : policy.tables()) {
        toChange(name).withPolicy();
      }
    } else if (statement instanceof Statement.Drop drop) {
      for (Name name : drop.names()) {
        // The DROP that opens a script says nothing about the sizes in another file.
        TableDraft own = ownDraft(placed(name));
        if (own != null) {
          drop(own);
        }
      }
    } else if (statement instanceof Statement.RenameSchema rename) {
      renameSchema(rename);
    } else if (statement instanceof Statement.RenameFunction rename) {
      memory.renamedFunctions.add(rename.name().last().lower());
    } else if (statement instanceof Statement.Other other && other.kind().startsWith("CREATE")) {
      IndexParser.Index index = IndexParser.parse(other.span(), dialect);
      if (index != null) {
        toChange(index.table()).indexes.add(TableDefinitions.names(index.columns(), dialect));
      }
    } else if (statement instanceof Statement.Use use) {
      use(use);
    }
  }

  private void addQueryColumns(Statement.CreateTable create, TableDraft draft) {
    if (queryColumns == null) {
      queryColumns =
          ServiceLoader.load(QueryColumns.class, DdlFile.class.getClassLoader()).iterator().next();
    }
    Source statement = Source.of(create.source().name(), create.span().text());
    Table made = queryColumns.tableMadeBy(statement, parsedAs, this);
    if (made != null) {
      for (TableColumn column : made.columns()) {
        draft.openColumn(column.name()).type = column.type();
      }
      draft.columnsComplete = made.columnsComplete();
      draft.columnsOrdered = made.columnsComplete();
    }
  }

  private Map<TableName, ViewSource> sourcesOf(Statement.CreateView view) {
    Map<TableName, ViewSource> bound = new HashMap<>();
    for (Node node : Nodes.beneath(view.query())) {
      if (node instanceof FromItem.Table item) {
        TableName written = TableDefinitions.storedName(item.name(), dialect);
        SameNamedTables.Entry entry = bound.containsKey(written) ? null : resolve(written);
        if (entry != null) {
          memory.tie(bound, written, ViewSource.of(entry.name()));
        }
      }
    }
    return bound;
  }

  private void changeViewsOf(TableName table, UnaryOperator<ViewSource> change) {
    memory.change(other -> isSameTable(other, table), table.lowerTable(), change);
  }

  private boolean isSameTable(TableName one, TableName other) {
    return one.matches(other)
        && schemaOf(one).equalsIgnoreCase(schemaOf(other))
        && dialect.tableKey(one.table()).equals(dialect.tableKey(other.table()));
  }

  private String schemaOf(TableName table) {
    return table.schema() == null ? path.schemas().get(0) : table.schema();
  }

  private void create(TableDraft draft) {
    TableDraft replaced = drafts.get(draft.name());
    if (replaced != null) {
      draft.hasPolicy = replaced.hasPolicy;
      draft.supersedes = replaced.supersedes;
      draft.dropsKey = replaced.dropsKey;
    }
    drafts.put(draft);
  }

  /**
   * A dump may open by dropping the keys of tables that it has yet to define, so all else that
   * earlier files say of them stays.
   */
  private void dropKey(Name written) {
    SameNamedTables.Entry entry = resolve(TableDefinitions.name(written, dialect));
    if (entry == null || entry.table().primaryKey().isEmpty()) {
      return;
    }
    List<TableName> own =
        drafts.named(entry.name().lowerTable()).stream()
            .filter(name -> isSameTable(name, entry.name()))
            .toList();
    TableName fuller = entry.name().schema() == null ? placed(written) : entry.name();
    for (TableName name : own.isEmpty() ? List.of(fuller) : own) {
      TableDraft draft = drafts.open(name);
      draft.primaryKey = List.of();
      draft.dropsKey = true;
    }
  }

  /** What this file says of the table, if that is more than that its key is gone. */
  private @Nullable TableDraft ownDraft(TableName name) {
    TableDraft own = drafts.get(name);
    return own != null && own.dropsKey && !own.supersedes && !own.isDefined() ? null : own;
  }

  private void alter(Statement.AlterTable alter) {
    for (Alteration action : alter.actions()) {
      if (action instanceof Alteration.ChangeParent change) {
        toChange(change.parent()).withChild();
      }
    }
    TableDraft draft = toChange(alter.name());
    if (ViewSource.isChangedBy(alter)) {
      changeViewsOf(draft.name(), source -> source.after(alter, dialect));
    }
    TableDefinitions.alter(draft, alter, dialect);
    TableName after = TableDefinitions.nameAfter(draft.name(), alter, dialect);
    if (!after.equals(draft.name()) && (drafts.exact || !after.key().equals(draft.name().key()))) {
      TableDraft moved = new TableDraft(after);
      moved.add(draft);
      drop(draft);
      create(moved);
    }
  }

  private void renameSchema(Statement.RenameSchema rename) {
    Set<String> tables = new TreeSet<>();
    for (TableSource source : sources) {
      for (String last : source instanceof DraftSet ? source.tableNames() : List.<String>of()) {
        for (TableName name : source.named(last)) {
          if (schemaOf(name).equalsIgnoreCase(rename.from().text()) && resolve(name) != null) {
            tables.add(name.table());
          }
        }
      }
    }
    for (String table : tables) {
      alter(rename.of(table));
    }
  }

  private void drop(TableDraft table) {
    TableDraft gone = new TableDraft(table.name());
    gone.dropped = true;
    gone.supersedes = table.supersedes;
    gone.dropsKey = table.dropsKey;
    drafts.put(gone);
  }

  /** This file's draft of a table, which starts from what earlier files say if it has none. */
  private TableDraft toChange(Name written) {
    TableName name = placed(written);
    TableDraft own = ownDraft(name);
    if (own != null && !own.dropped) {
      return own;
    }
    SameNamedTables.Entry entry = resolve(TableDefinitions.name(written, dialect));
    TableDraft draft = entry == null ? new TableDraft(name) : entry.draft();
    draft.supersedes = entry != null;
    drafts.put(draft);
    return draft;
  }

  private SameNamedTables.@Nullable Entry resolve(TableName written) {
    SameNamedTables namesakes = new SameNamedTables(written.lowerTable(), sources, path);
    List<SameNamedTables.Entry> found = List.of();
    for (int i = 0; i < schemas.size() && found.isEmpty() && written.schema() == null; i++) {
      found = namesakes.onPath(TableName.qualified(database, schemas.get(i), written.table()));
    }
    found = found.isEmpty() ? namesakes.resolve(written) : found;
    return found.size() == 1 ? found.get(0) : null;
  }

  @Override
  public Lookup find(TableName written) {
    SameNamedTables.Entry entry = resolve(written);
    return entry == null ? new Lookup.Missing() : new Lookup.Found(entry.table());
  }

  private void use(Statement.Use use) {
    List<String> named = new ArrayList<>();
    for (Name name : use.names()) {
      TableName place = TableDefinitions.name(name, dialect);
      if (place.schema() != null) {
        database = place.schema();
      } else if (use.kind() == Statement.Use.Kind.DATABASE) {
        database = place.table();
        continue;
      }
      // SET search_path TO 'a, b' is a common slip that Redshift accepts.
      for (String schema : place.table().split(",", -1)) {
        if (!schema.isBlank() && !schema.contains("$user") && !schema.strip().startsWith("pg_")) {
          named.add(schema.strip());
        }
      }
    }
    schemas = List.copyOf(named);
  }

  /** The name under which CREATE would put it. */
  private TableName placed(Name written) {
    TableName name = TableDefinitions.name(written, dialect);
    if (name.database() != null || (database == null && schemas.isEmpty())) {
      return name;
    }
    String schema = name.schema() == null && !schemas.isEmpty() ? schemas.get(0) : name.schema();
    if (schema == null && database != null) {
      schema = path.schemas().get(0);
    }
    return TableName.qualified(database, schema, name.table());
  }
}
