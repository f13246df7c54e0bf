package dev.sqlwright.catalog;

import dev.sqlwright.catalog.Layout.DistStyle;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Secrets;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one source says about a table or view. Unlike a {@link Table} it tells "no" from "not said",
 * so that a later source can add to an earlier one field by field.
 *
 * <pre>{@code
 * TableDraft.named("sales.orders").column("id", "bigint").rows(2_000_000_000).distKey("id")
 * }</pre>
 */
public final class TableDraft {
  private final TableName name;
  private Map<String, ColumnDraft> columns = new LinkedHashMap<>();

  public boolean columnsComplete;

  /** Whether the columns are known to stand in the table's own order. */
  public boolean columnsOrdered;

  public DistStyle distStyle = DistStyle.UNKNOWN;
  public @Nullable Boolean auto;
  public @Nullable String distKey;
  public @Nullable List<String> sortKeys;

  /** Whether only the leading sort column was given. */
  public boolean sortKeysPartial;

  public boolean interleaved;
  public List<String> partitionColumns = List.of();
  public List<String> primaryKey = List.of();
  public final Set<List<String>> indexes = new LinkedHashSet<>(0);
  public Statistics statistics = Statistics.UNKNOWN;
  public @Nullable Boolean external;
  public boolean view;
  public @Nullable Span definition;
  public List<String> searchPath = List.of();
  public Map<TableName, ViewSource> sources = Map.of();
  public @Nullable Boolean materialized;
  public @Nullable Boolean lateBinding;
  public @Nullable Boolean hasPolicy;
  public @Nullable Instant capturedAt;
  public final Map<String, String> properties = new LinkedHashMap<>();

  /** It already holds what earlier sources said, as ALTER changed it. */
  public boolean supersedes;

  /** Whether the primary key that earlier files give has been dropped. */
  public boolean dropsKey;

  public boolean dropped;

  public TableDraft(TableName name) {
    this.name = name;
  }

  /** Starts a table with a dotted name, such as {@code sales.orders}. */
  public static TableDraft named(String name) {
    return new TableDraft(TableName.parse(name));
  }

  /** All that {@code table} says, under the given name. */
  public static TableDraft of(TableName name, Table table) {
    TableDraft draft = new TableDraft(name);
    for (TableColumn column : table.columns()) {
      ColumnDraft copy = draft.nextColumn(column.name());
      copy.type = column.type();
      copy.notNull = column.notNull();
      copy.distinctValues = column.distinctValues();
      copy.values = column.values();
      copy.encoding = column.encoding();
    }
    draft.columnsComplete = table.columnsComplete();
    draft.columnsOrdered = table.columnsComplete();
    Layout layout = table.layout();
    draft.distStyle = layout.distStyle();
    draft.auto = layout.auto();
    draft.distKey = layout.distKey();
    draft.sortKeys = layout.sortKeys().isEmpty() ? null : layout.sortKeys();
    draft.interleaved = layout.interleaved();
    draft.partitionColumns = layout.partitionColumns();
    draft.indexes.addAll(layout.indexes());
    draft.primaryKey = table.primaryKey();
    draft.statistics = table.statistics();
    draft.external = table.external();
    View view = table.view();
    if (view != null) {
      draft.view = true;
      draft.definition = view.definition();
      draft.searchPath = view.searchPath();
      draft.sources = view.sources();
      draft.materialized = view.materialized();
      draft.lateBinding = view.lateBinding();
    }
    // A cluster hides policies from most users, so its silence must not undo a file's word.
    draft.hasPolicy = table.hasPolicy() ? Boolean.TRUE : null;
    draft.capturedAt = table.capturedAt();
    draft.properties.putAll(table.properties());
    return draft;
  }

  public TableName name() {
    return name;
  }

  /** Adds the next column. The list is taken as whole unless {@link #moreColumns} is called. */
  public TableDraft column(String columnName, String type) {
    columnsComplete |= columns.isEmpty();
    columnsOrdered = true;
    nextColumn(columnName).typeName = type;
    return this;
  }

  public TableDraft notNullColumn(String columnName, String type) {
    column(columnName, type).openColumn(columnName).notNull = true;
    return this;
  }

  /** Says that the table has columns besides those added so far. */
  public TableDraft moreColumns() {
    columnsComplete = false;
    return this;
  }

  public TableDraft rows(long rows) {
    statistics = statistics.with(new Statistics(rows, null, null, null, null, null));
    return this;
  }

  public TableDraft sizeMb(double megabytes) {
    statistics = statistics.with(new Statistics(null, megabytes, null, null, null, null));
    return this;
  }

  public TableDraft distStyle(DistStyle style) {
    distStyle = style;
    distKey = style == DistStyle.KEY ? distKey : null;
    return this;
  }

  public TableDraft distKey(String column) {
    distStyle = DistStyle.KEY;
    distKey = column;
    return this;
  }

  public TableDraft sortKeys(String... keyColumns) {
    sortKeys = List.of(keyColumns);
    return this;
  }

  public TableDraft partitionedBy(String... keyColumns) {
    partitionColumns = List.of(keyColumns);
    return this;
  }

  /**
   * Gives it exactly this layout. What was measured of an order or a key that it loses goes too.
   */
  public TableDraft layout(Layout layout) {
    redistribute(layout.distStyle(), layout.distKey());
    auto = layout.auto();
    if (!layout.sortKeys().equals(Objects.requireNonNullElse(sortKeys, List.of()))) {
      resort(layout.sortKeys());
    }
    interleaved = layout.interleaved();
    partitionColumns = layout.partitionColumns();
    indexes.clear();
    indexes.addAll(layout.indexes());
    return this;
  }

  /** The skew that was measured stays known of the former key, and says nothing of the new one. */
  public void redistribute(DistStyle style, @Nullable String key) {
    Statistics old = statistics;
    if (distKey != null && !distKey.equalsIgnoreCase(key) && old.skewRows() != null) {
      properties.put(Table.skewProperty(distKey), old.skewRows().toString());
      statistics =
          new Statistics(
              old.rows(), old.sizeMb(), old.statsOff(), old.unsorted(), null, old.skewSortKey());
    }
    distStyle = style;
    distKey = key;
  }

  /** A new sort key sorts the table, and leaves its columns uncompressed. */
  public void resort(List<String> keys) {
    Statistics old = statistics;
    statistics =
        new Statistics(old.rows(), old.sizeMb(), old.statsOff(), null, old.skewRows(), null);
    properties.remove("sortkey1_enc");
    sortKeys = keys;
    sortKeysPartial = false;
    interleaved = false;
  }

  /** Marks a Spectrum table. */
  public TableDraft external() {
    external = true;
    return this;
  }

  /** Makes it a view, from its query alone or a whole CREATE VIEW statement. */
  public TableDraft view(String sql) {
    view = true;
    definition = new Span(Source.of("view " + name, sql), 0, sql.length());
    return this;
  }

  /** The schemas in which a view's definition finds the tables that it names without one. */
  public TableDraft createdUnder(List<String> schemas) {
    searchPath = List.copyOf(schemas);
    return this;
  }

  /** Makes it a materialized view, which is never expanded. */
  public TableDraft materialized() {
    view = true;
    materialized = true;
    return this;
  }

  /**
   * Says that a row-level or masking policy is attached. Such a view is never expanded, and no
   * rewrite expands one that reads such a table.
   */
  public TableDraft withPolicy() {
    hasPolicy = true;
    return this;
  }

  /** Says that it INHERITS from a table. */
  public TableDraft withParent() {
    return usingInheritance();
  }

  /** A read of it then includes the child's rows, over which its key is not enforced. */
  public TableDraft withChild() {
    primaryKey = List.of();
    return usingInheritance();
  }

  private TableDraft usingInheritance() {
    properties.put(Table.USES_INHERITANCE, "true");
    return this;
  }

  TableDraft typedFor(Dialect dialect) {
    for (ColumnDraft column : columns.values()) {
      if (column.typeName != null) {
        column.type = SqlTypes.parse(column.typeName, dialect);
      }
    }
    return this;
  }

  /** Whether it says what the table is, and not only how large. */
  public boolean isDefined() {
    return columnsComplete || definition != null;
  }

  public Collection<ColumnDraft> columns() {
    return columns.values();
  }

  /** The column of this name in any letter case, since files differ in it. It is added if new. */
  public ColumnDraft openColumn(String columnName) {
    ColumnDraft exact = columns.get('"' + columnName);
    return exact != null
        ? exact
        : columns.computeIfAbsent(
            columnName.toLowerCase(Locale.ROOT), key -> new ColumnDraft(columnName));
  }

  /** The next column of one list, in which {@code k} and {@code "K"} are two. */
  public ColumnDraft nextColumn(String columnName) {
    ColumnDraft other = columns.get(columnName.toLowerCase(Locale.ROOT));
    return other != null && !other.name.equals(columnName)
        ? openNamesake(columnName)
        : openColumn(columnName);
  }

  /** The column of exactly this name, beside one that differs from it in letter case alone. */
  private ColumnDraft openNamesake(String columnName) {
    return columns.computeIfAbsent(
        '"' + columnName,
        key -> {
          ColumnDraft column = new ColumnDraft(columnName);
          column.namesake = true;
          return column;
        });
  }

  /** This table's column for one of another draft. */
  private ColumnDraft counterpart(ColumnDraft column) {
    return column.namesake ? openNamesake(column.name) : openColumn(column.name);
  }

  /** Renames a column wherever it is named or, given no new name, drops it. */
  public void renameColumn(String from, @Nullable String to) {
    ColumnDraft renamed =
        columns.getOrDefault('"' + from, columns.get(from.toLowerCase(Locale.ROOT)));
    Collection<ColumnDraft> before = columns.values();
    columns = new LinkedHashMap<>();
    for (ColumnDraft column : before) {
      String now = column == renamed ? to : column.name;
      if (now != null) {
        nextColumn(now).add(column);
      }
    }
    distKey = from.equalsIgnoreCase(distKey) ? to : distKey;
    sortKeys = sortKeys == null ? null : renamed(sortKeys, from, to);
    partitionColumns = renamed(partitionColumns, from, to);
    List<List<String>> indexed = List.copyOf(indexes);
    indexes.clear();
    for (List<String> index : indexed) {
      List<String> now = renamed(index, from, to);
      if (now.size() == index.size()) {
        indexes.add(now);
      }
    }
    List<String> key = renamed(primaryKey, from, to);
    primaryKey = key.size() == primaryKey.size() ? key : List.of();
  }

  private static List<String> renamed(List<String> names, String from, @Nullable String to) {
    List<String> result = new ArrayList<>(names.size());
    for (String each : names) {
      String now = each.equalsIgnoreCase(from) ? to : each;
      if (now != null) {
        result.add(now);
      }
    }
    return List.copyOf(result);
  }

  /** Takes all that {@code later} says, and keeps what it is silent about. */
  public void add(TableDraft later) {
    addColumns(later);
    addLayout(later);
    primaryKey = later.primaryKey.isEmpty() && !later.dropsKey ? primaryKey : later.primaryKey;
    statistics = statistics.with(later.statistics);
    external = later.external == null ? external : later.external;
    view |= later.view;
    if (later.definition != null) {
      definition = later.definition;
      searchPath = later.searchPath;
      sources = later.sources;
    }
    materialized = later.materialized == null ? materialized : later.materialized;
    lateBinding = later.lateBinding == null ? lateBinding : later.lateBinding;
    hasPolicy = later.hasPolicy == null ? hasPolicy : later.hasPolicy;
    capturedAt = later.capturedAt == null ? capturedAt : later.capturedAt;
    properties.putAll(later.properties);
  }

  private void addColumns(TableDraft later) {
    if (later.columnsComplete && (!columnsComplete || (later.columnsOrdered && isWithin(later)))) {
      Collection<ColumnDraft> earlier = columns.values();
      columns = new LinkedHashMap<>();
      for (ColumnDraft column : later.columns()) {
        counterpart(column);
      }
      for (ColumnDraft column : earlier) {
        counterpart(column).add(column);
      }
      columnsOrdered = later.columnsOrdered;
      columnsComplete = columns.size() == later.columns.size();
    }
    for (ColumnDraft column : later.columns()) {
      counterpart(column).add(column);
    }
  }

  private boolean isWithin(TableDraft other) {
    return other.columns.keySet().containsAll(columns.keySet());
  }

  private void addLayout(TableDraft later) {
    if (later.distKey != null) {
      distKey(later.distKey);
    } else if (later.distStyle != DistStyle.UNKNOWN) {
      distStyle(later.distStyle);
    }
    auto = later.auto == null ? auto : later.auto;
    if (later.sortKeys != null && !(later.sortKeysPartial && leadsWith(later.sortKeys.get(0)))) {
      sortKeys = later.sortKeys;
      sortKeysPartial = later.sortKeysPartial;
      interleaved = later.interleaved;
    }
    interleaved |= later.interleaved;
    indexes.addAll(later.indexes);
    partitionColumns = later.partitionColumns.isEmpty() ? partitionColumns : later.partitionColumns;
  }

  private boolean leadsWith(String column) {
    return sortKeys != null && !sortKeys.isEmpty() && sortKeys.get(0).equalsIgnoreCase(column);
  }

  public Table toTable() {
    List<TableColumn> listed = new ArrayList<>(columns.size());
    for (ColumnDraft column : columns.values()) {
      listed.add(column.toColumn());
    }
    List<String> sorted = sortKeys == null ? List.of() : sortKeys;
    // A key on a column that is not listed proves that the list is partial.
    boolean complete = columnsComplete && (distKey == null || lists(distKey));
    for (String key : sorted) {
      complete &= lists(key);
    }
    return new Table(
        name,
        List.copyOf(listed),
        complete,
        new Layout(
            distStyle,
            isSet(auto),
            distKey,
            sorted,
            interleaved,
            partitionColumns,
            List.copyOf(indexes)),
        statistics,
        primaryKey,
        isSet(external),
        view
            ? new View(
                definition,
                isSet(materialized),
                isSet(lateBinding),
                isSet(hasPolicy),
                searchPath,
                Map.copyOf(sources))
            : null,
        isSet(hasPolicy),
        capturedAt,
        properties.isEmpty() ? Map.of() : shownProperties());
  }

  private Map<String, String> shownProperties() {
    Map<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll(Secrets::maskSetting);
    return Collections.unmodifiableMap(shown);
  }

  public boolean lists(String column) {
    return columns.containsKey(column.toLowerCase(Locale.ROOT));
  }

  private static boolean isSet(@Nullable Boolean flag) {
    return flag != null && flag;
  }
}
