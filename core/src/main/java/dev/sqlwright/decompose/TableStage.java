package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A narrowed copy of one table, for one scan of it or several. Planning fills it in. */
final class TableStage {

  final String name;
  final List<Narrowing> readers;

  /** Its WHERE clause. */
  final List<String> terms;

  /** The tables and stages that those terms read. */
  final Set<String> sources = new LinkedHashSet<>();

  /** In the table's order, as columns of any of the readers. */
  final List<Column> columns;

  final boolean allColumns;

  /** Whether it is a small table's, made only so that the planner counts its rows right. */
  boolean forStatistics;

  double rows;
  double bytes;
  @Nullable PreAggregation aggregation;
  Keys keys = Keys.NONE;

  TableStage(Subject subject, Names names, List<Narrowing> readers, List<String> terms) {
    this.terms = terms;
    this.name = names.stage(readers.get(0).scan().table().name().table());
    this.readers = readers;
    Set<String> needed = new HashSet<>();
    Map<String, Column> known = new LinkedHashMap<>();
    Set<List<String>> conditions = new HashSet<>();
    double missed = 1;
    boolean all = false;
    for (Narrowing reader : readers) {
      all |= subject.pruning.needsAll(reader.scan());
      reader.scan().columns().forEach(column -> known.putIfAbsent(column.name(), column));
      subject.pruning.columns(reader.scan()).forEach(column -> needed.add(column.name()));
      if (readers.size() > 1) {
        // A key match with this reader repeats its condition on the stage.
        reader.condition().forEach(term -> Exprs.columns(term).forEach(c -> needed.add(c.name())));
      }
      missed *= conditions.add(reader.terms()) ? 1 - reader.share() : 1;
    }
    allColumns = all;
    columns = new ArrayList<>(known.values());
    columns.removeIf(column -> !allColumns && !needed.contains(column.name()));
    rows = Math.max(1, subject.estimates.rows(scan()) * (1 - missed));
    bytes = rows * subject.width(columns);
  }

  /** The column by which a correlated subquery reads it, if one does, as SQL. */
  List<String> lookupKeys(Subject subject) {
    return readers.stream()
        .flatMap(reader -> subject.pruning.columns(reader.scan()).stream())
        .filter(column -> aggregation == null && subject.estimates.isLookedUp(column))
        // An index holds only short values, of types that have an order.
        .filter(column -> column.type().isNumber() || column.type().isDateOrTimestamp())
        .limit(1)
        .map(column -> subject.dialect.quote(column.name()))
        .toList();
  }

  /** The first of the scans that it serves. */
  Relation.Scan scan() {
    return readers.get(0).scan();
  }

  void aggregate(Subject subject, PreAggregation how, double groups) {
    aggregation = how;
    rows = groups;
    bytes = groups * (subject.width(how.keys()) + Long.BYTES * (double) how.items().size());
  }

  /** The table's own columns that the stage has. */
  List<Column> storedColumns() {
    return aggregation == null ? columns : aggregation.keys();
  }

  String select(Subject subject) {
    List<String> items = new ArrayList<>();
    for (Column column : storedColumns()) {
      items.add(subject.spellings.of(column.name()));
    }
    String groupBy = "";
    if (aggregation != null) {
      groupBy = "\nGROUP BY " + String.join(", ", items);
      items.addAll(aggregation.items());
    }
    return "SELECT "
        + (allColumns && aggregation == null ? "*" : String.join(", ", items))
        + "\nFROM "
        + subject.tableSql(scan())
        + FilterSql.where(terms)
        + groupBy;
  }
}
