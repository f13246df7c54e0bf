package dev.sqlwright.lineage;

import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.work.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets each file see the columns of the tables that other files define. A file whose lineage this
 * could change is traced again, after the files that it depends on.
 */
final class SharedDefinitions {
  /** A name that more files than this create is a scratch table, whose columns stay unknown. */
  private static final int MOST_CREATORS = 50;

  private final List<FileTrace> files;
  private final TableRegistry registry;
  private final Catalog catalog;

  /** The files that create a table, and then those that alter it, each in input order. */
  private final Map<TableNode, List<Integer>> definers = new HashMap<>();

  private final Map<TableNode, Integer> creatorCounts = new HashMap<>();
  private final List<Map<TableNode, Table>> defined = new ArrayList<>();

  /** Traces the file at an index against a catalog. */
  interface Retrace {
    FileTrace apply(int index, Catalog catalog);
  }

  SharedDefinitions(List<FileTrace> files, TableRegistry registry, Catalog catalog) {
    this.files = files;
    this.registry = registry;
    this.catalog = catalog;
    for (int i = 0; i < files.size(); i++) {
      defined.add(definitionsOf(files.get(i)));
      for (TableNode table : defined.get(i).keySet()) {
        definers.computeIfAbsent(table, none -> new ArrayList<>()).add(i);
        creatorCounts.merge(table, 1, Integer::sum);
      }
    }
    for (int i = 0; i < files.size(); i++) {
      for (TableRef table : files.get(i).altered) {
        List<Integer> earlier = definers.get(table.node());
        if (earlier != null && !defined.get(i).containsKey(table.node())) {
          earlier.add(i);
        }
      }
    }
  }

  private Map<TableNode, Table> definitionsOf(FileTrace file) {
    Map<TableNode, Table> tables = new HashMap<>();
    for (Map.Entry<TableRef, Table> definition : file.definitions.entrySet()) {
      TableNode node = registry.find(definition.getKey().name);
      if (node != null) {
        tables.put(node, definition.getValue());
      }
    }
    return tables;
  }

  /** Replaces the traces that improve, and returns whether there were any. */
  boolean apply(Retrace retrace) {
    Map<Integer, Set<Integer>> waitsFor = new LinkedHashMap<>();
    for (int i = 0; i < files.size() && !definers.isEmpty(); i++) {
      Set<Integer> needed = files.get(i).uncertain ? dependencies(i) : Set.of();
      if (!needed.isEmpty()) {
        waitsFor.put(i, needed);
      }
    }
    for (List<Integer> level : levels(waitsFor)) {
      List<FileTrace> traces = Parallel.map(level, i -> retrace.apply(i, catalogFor(i)));
      for (int at = 0; at < level.size(); at++) {
        files.set(level.get(at), traces.get(at));
        defined.set(level.get(at), definitionsOf(traces.get(at)));
      }
    }
    return !waitsFor.isEmpty();
  }

  private Set<Integer> dependencies(int file) {
    Set<Integer> needed = new HashSet<>();
    for (TableRef table : files.get(file).tables) {
      if (!table.table.columnsComplete() || files.get(file).doubtsCatalog) {
        needed.addAll(definersSeenBy(file, table.node()));
      }
    }
    return needed;
  }

  /** The creators that must agree on a table, or else the one file that last altered it. */
  private List<Integer> definersSeenBy(int file, @Nullable TableNode table) {
    List<Integer> all = definers.getOrDefault(table, List.of());
    int creators = creatorCounts.getOrDefault(table, 0);
    int own = creators > MOST_CREATORS ? 0 : all.indexOf(file);
    if (own >= 0 && own < creators) {
      return List.of();
    }
    int end = own < 0 ? all.size() : own;
    return all.subList(end > creators ? end - 1 : 0, end);
  }

  /** Groups that can be traced side by side. A cycle is cut where the search first closes it. */
  private static List<List<Integer>> levels(Map<Integer, Set<Integer>> waitsFor) {
    Map<Integer, Integer> depths = new HashMap<>();
    List<List<Integer>> levels = new ArrayList<>();
    for (int file : waitsFor.keySet()) {
      int depth = depth(file, waitsFor, depths);
      while (levels.size() < depth) {
        levels.add(new ArrayList<>());
      }
      levels.get(depth - 1).add(file);
    }
    return levels;
  }

  private static int depth(
      int file, Map<Integer, Set<Integer>> waits, Map<Integer, Integer> known) {
    Set<Integer> needed = waits.get(file);
    Integer earlier = needed == null ? Integer.valueOf(0) : known.putIfAbsent(file, 0);
    if (earlier != null) {
      return earlier;
    }
    int deepest = 0;
    for (int other : Objects.requireNonNull(needed)) {
      deepest = Math.max(deepest, depth(other, waits, known));
    }
    known.put(file, deepest + 1);
    return deepest + 1;
  }

  private Catalog catalogFor(int file) {
    boolean doubted = files.get(file).doubtsCatalog;
    return new Catalog() {
      @Override
      public Lookup find(TableName written) {
        Lookup lookup = catalog.find(written);
        Table listed = lookup instanceof Lookup.Found found ? found.table() : null;
        if (listed != null && listed.columnsComplete() && !doubted) {
          return lookup;
        }
        Table known = listed != null ? listed : Table.named(written);
        Table table = agreed(file, registry.find(known.name()));
        return table == null
            ? lookup
            : new Lookup.Found(known.withColumns(table.columns(), table.columnsComplete()));
      }

      @Override
      public Lookup findFrom(Table view, TableName written) {
        return catalog.findFrom(view, written);
      }
    };
  }

  /** Null when no file defines the table, or two define it differently. */
  private @Nullable Table agreed(int file, @Nullable TableNode node) {
    Table agreed = null;
    for (int definer : definersSeenBy(file, node)) {
      Table table = defined.get(definer).get(node);
      if (table == null || (agreed != null && !columnKeys(agreed).equals(columnKeys(table)))) {
        return null;
      }
      agreed = table;
    }
    return agreed;
  }

  private static List<String> columnKeys(Table table) {
    List<String> keys = new ArrayList<>(table.columns().size());
    for (TableColumn column : table.columns()) {
      keys.add(Names.key(column.name()));
    }
    return keys;
  }
}
