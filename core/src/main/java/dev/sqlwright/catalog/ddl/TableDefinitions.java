package dev.sqlwright.catalog.ddl;

import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.Collation;
import dev.sqlwright.catalog.ColumnDraft;
import dev.sqlwright.catalog.Layout.DistStyle;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlTypes;
import dev.sqlwright.catalog.Statistics;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableDraft;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.tree.Alteration;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.syntax.tree.TableDefinition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns CREATE and ALTER statements into tables, for catalog files and scripts alike. */
public final class TableDefinitions {
  private TableDefinitions() {}

  /**
   * The table that a statement creates. The columns of a CREATE TABLE AS are left to the binder.
   *
   * @param catalog where the tables of LIKE and CLONE are found
   */
  public static Table table(Statement.CreateTable create, Dialect dialect, Catalog catalog) {
    return draft(name(create.name(), dialect), create, dialect, catalog).toTable();
  }

  public static Table view(Statement.CreateView create, List<String> searchPath, Dialect dialect) {
    return draft(name(create.name(), dialect), create, dialect).createdUnder(searchPath).toTable();
  }

  /** The table after the statement, under its new name if it gives one. */
  public static Table altered(Table table, Statement.AlterTable alter, Dialect dialect) {
    TableDraft draft = TableDraft.of(nameAfter(table.name(), alter, dialect), table);
    alter(draft, alter, dialect);
    return draft.toTable();
  }

  public static TableName name(Name name, Dialect dialect) {
    List<String> stored = names(name.parts(), dialect);
    return dialect.has(Capability.UPPER_CASE_NAMES)
        ? shownAsWritten(stored, name)
        : new TableName(stored);
  }

  /** The name as the binder reads it, which folds what a catalog keeps as written. */
  static TableName storedName(Name name, Dialect dialect) {
    return new TableName(
        name.parts().stream().map(part -> dialect.fold(part.text(), part.quoted())).toList());
  }

  /** The stored parts of a name, which reports show in the letter case that its author used. */
  public static TableName shownAsWritten(List<String> stored, Name name) {
    List<String> written = name.parts().stream().map(Identifier::text).toList();
    return new TableName(stored, written.size() == stored.size() ? written : stored);
  }

  static TableDraft draft(
      TableName name, Statement.CreateTable create, Dialect dialect, Catalog catalog) {
    TableDraft draft = new TableDraft(name);
    List<Name> models = create.cloneOf() == null ? create.like() : List.of(create.cloneOf());
    boolean complete = create.query() == null;
    for (Name model : models) {
      for (TableDefinition.Column column : create.definition().columns()) {
        // Inherited columns come first, though INHERITS is written last.
        if (column.start() < model.start() && !create.definition().parents().contains(model)) {
          draft.openColumn(name(column.name(), dialect));
        }
      }
      if (catalog.find(name(model, dialect)) instanceof Catalog.Lookup.Found found) {
        copyDesign(found.table(), draft);
        complete &= found.table().columnsComplete();
      } else {
        complete = false;
      }
    }
    // Without a column list, the engine takes the columns from files.
    complete &= !models.isEmpty() || !create.definition().columns().isEmpty();
    define(draft, create.definition(), dialect);
    draft.columnsComplete = complete;
    draft.columnsOrdered = complete;
    draft.external = create.external() ? Boolean.TRUE : null;
    return create.definition().parents().isEmpty() ? draft : draft.withParent();
  }

  private static void copyDesign(Table model, TableDraft draft) {
    TableDraft design = TableDraft.of(draft.name(), model);
    design.statistics = Statistics.UNKNOWN;
    design.primaryKey = List.of();
    design.properties.clear();
    design.view = false;
    design.hasPolicy = null;
    design.definition = null;
    design.capturedAt = null;
    design.columnsComplete = false;
    draft.add(design);
  }

  static TableDraft draft(TableName name, Statement.CreateView create, Dialect dialect) {
    TableDraft draft = new TableDraft(name);
    define(draft, create.definition(), dialect);
    draft.columnsComplete = !create.definition().columns().isEmpty();
    draft.columnsOrdered = draft.columnsComplete;
    draft.view = true;
    draft.definition = create.span();
    draft.materialized = create.materialized() ? Boolean.TRUE : null;
    draft.lateBinding = create.lateBinding();
    return draft;
  }

  private static void define(TableDraft draft, TableDefinition definition, Dialect dialect) {
    for (TableDefinition.Column column : definition.columns()) {
      addColumn(draft, column, dialect);
    }
    for (TableDefinition.Column column : definition.partitionColumns()) {
      addColumn(draft, column, dialect);
    }
    for (ColumnDraft column : draft.columns()) {
      if (column.type != null && column.type.isText() && column.type.collation().isDefault()) {
        column.type = collated(column.type, definition.collation());
      }
    }
    for (TableDefinition.Key key : definition.keys()) {
      addKey(draft, key, dialect);
    }
    distribute(draft, definition.distStyle(), definition.distKey(), dialect);
    if (!definition.sortKeys().isEmpty()) {
      draft.sortKeys = names(definition.sortKeys(), dialect);
      draft.interleaved = definition.interleaved();
    } else if (!definition.clusterBy().isEmpty()) {
      draft.sortKeys = columnsIn(definition.clusterBy(), draft, dialect);
    }
    List<Expression> partitioning = new ArrayList<>(definition.partitionBy());
    for (TableDefinition.Option option : definition.options()) {
      Expression value = option.value();
      if (value != null
          && (option.name().equals("partitioned_by") || option.name().equals("partitioning"))) {
        partitioning.add(value);
      } else if (value instanceof Expression.Literal literal) {
        draft.properties.put(option.name(), literal.value());
      }
    }
    if (!partitioning.isEmpty()) {
      draft.partitionColumns = columnsIn(partitioning, draft, dialect);
    }
  }

  private static void addColumn(TableDraft draft, TableDefinition.Column column, Dialect dialect) {
    String name = name(column.name(), dialect);
    // A partition column may repeat one of the list, in any letter case that the dialect folds.
    ColumnDraft added =
        dialect.has(Capability.CASE_SENSITIVE_QUOTED_NAMES)
                && (column.name().quoted() || column.type() != null)
            ? draft.nextColumn(name)
            : draft.openColumn(name);
    if (column.type() != null) {
      added.type = collated(SqlTypes.of(column.type(), dialect), column.collation());
      added.notNull = column.notNull();
    }
  }

  private static SqlType collated(SqlType type, @Nullable String collation) {
    return collation == null ? type : type.withCollation(Collation.named(collation));
  }

  private static void addKey(TableDraft draft, TableDefinition.Key key, Dialect dialect) {
    if (key.kind() == TableDefinition.Key.Kind.PRIMARY) {
      draft.primaryKey = names(key.columns(), dialect);
    }
  }

  private static void distribute(
      TableDraft draft, @Nullable String style, @Nullable Identifier key, Dialect dialect) {
    if (key != null) {
      draft.redistribute(DistStyle.KEY, name(key, dialect));
      draft.auto = false;
    } else if (style != null) {
      draft.redistribute(distStyle(style), style.equals("key") ? draft.distKey : null);
      draft.auto = style.equals("auto");
    }
  }

  /** The style with this lower-case name; AUTO is {@code UNKNOWN}. */
  public static DistStyle distStyle(String name) {
    return switch (name) {
      case "even" -> DistStyle.EVEN;
      case "all" -> DistStyle.ALL;
      case "key" -> DistStyle.KEY;
      default -> DistStyle.UNKNOWN;
    };
  }

  /** The columns behind keys such as {@code DATE(ts)} or {@code ARRAY['day(ts)']}. */
  private static List<String> columnsIn(List<Expression> keys, TableDraft draft, Dialect dialect) {
    Set<String> found = new LinkedHashSet<>();
    for (Expression key : keys) {
      collectColumns(key, draft, dialect, found);
    }
    return List.copyOf(found);
  }

  private static void collectColumns(
      Expression key, TableDraft draft, Dialect dialect, Set<String> found) {
    if (key instanceof Expression.ColumnRef column) {
      found.add(name(column.parts().get(0), dialect));
    } else if (key instanceof Expression.Cast cast) {
      collectColumns(cast.operand(), draft, dialect, found);
    } else if (key instanceof Expression.Call call) {
      for (Expression argument : call.arguments()) {
        if (call.is(Builtin.ARRAY) && argument instanceof Expression.Literal literal) {
          collectQuoted(literal.value(), draft, found);
        } else {
          collectColumns(argument, draft, dialect, found);
        }
      }
    }
  }

  private static void collectQuoted(String key, TableDraft draft, Set<String> found) {
    int open = key.indexOf('(');
    String inside = open < 0 ? key : key.substring(open + 1).replace(')', ',');
    for (String word : inside.split(",", -1)) {
      if (open < 0 || draft.lists(word.strip())) {
        found.add(word.strip());
      }
    }
  }

  public static TableName nameAfter(TableName before, Statement.AlterTable alter, Dialect dialect) {
    TableName name = before;
    for (Alteration action : alter.actions()) {
      if (action instanceof Alteration.RenameTo rename) {
        TableName to = name(rename.name(), dialect);
        name =
            TableName.qualified(
                to.database() == null ? name.database() : to.database(),
                to.schema() == null ? name.schema() : to.schema(),
                to.table());
      } else if (action instanceof Alteration.SetSchema move) {
        name = TableName.qualified(name.database(), name(move.schema(), dialect), name.table());
      }
    }
    return name;
  }

  static void alter(TableDraft draft, Statement.AlterTable alter, Dialect dialect) {
    for (Alteration action : alter.actions()) {
      if (action instanceof Alteration.AddColumn add) {
        addColumn(draft, add.column(), dialect);
      } else if (action instanceof Alteration.DropColumn drop) {
        draft.renameColumn(name(drop.column(), dialect), null);
      } else if (action instanceof Alteration.RenameColumn rename) {
        draft.renameColumn(name(rename.from(), dialect), name(rename.to(), dialect));
        // A view's text still gives the old name.
        draft.definition = null;
      } else if (action instanceof Alteration.SetType retype) {
        draft.openColumn(name(retype.column(), dialect)).type =
            collated(SqlTypes.of(retype.type(), dialect), retype.collation());
      } else if (action instanceof Alteration.SetNotNull set) {
        draft.openColumn(name(set.column(), dialect)).notNull = set.notNull();
      } else if (action instanceof Alteration.AddKey add) {
        addKey(draft, add.key(), dialect);
      } else if (mayDropKey(action)) {
        draft.primaryKey = List.of();
      } else if (action instanceof Alteration.SetDistribution set) {
        distribute(draft, set.style(), set.key(), dialect);
      } else if (action instanceof Alteration.SetSortKeys set) {
        draft.resort(names(set.columns(), dialect));
      } else if (action instanceof Alteration.RowLevelSecurity security && security.on()) {
        draft.withPolicy();
      } else if (action instanceof Alteration.ChangeParent) {
        draft.withParent();
      }
    }
  }

  /** The name of a key is not kept, but the engine gives these endings to other constraints. */
  static boolean mayDropKey(Alteration action) {
    return action instanceof Alteration.DropConstraint drop
        && !drop.name().lower().endsWith("_fkey")
        && !drop.name().lower().endsWith("_check");
  }

  static List<String> names(List<Identifier> identifiers, Dialect dialect) {
    List<String> names = new ArrayList<>(identifiers.size());
    for (Identifier identifier : identifiers) {
      names.add(name(identifier, dialect));
    }
    return List.copyOf(names);
  }

  /** As the engine stores it where letter case tells names apart, and otherwise as written. */
  private static String name(Identifier identifier, Dialect dialect) {
    return dialect.has(Capability.CASE_SENSITIVE_QUOTED_NAMES)
        ? dialect.fold(identifier.text(), identifier.quoted())
        : identifier.text();
  }
}
