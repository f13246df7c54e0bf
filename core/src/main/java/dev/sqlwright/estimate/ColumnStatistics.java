package dev.sqlwright.estimate;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.Statistics;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.catalog.ValueStatistics;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sizes of tables, and widths and distinct counts of columns. NaN is an unknown count. */
final class ColumnStatistics {
  private static final double MEGABYTE = 1024 * 1024;

  /** A column of a scan. */
  private record Stored(Relation.Scan scan, @Nullable TableColumn declared) {}

  private final Map<Column, Stored> stored = new HashMap<>();
  private final Map<Column, Column> copies = new HashMap<>();
  private final Map<Column, Expr> computed = new HashMap<>();
  private final Map<Column, Relation.SetOperation.Merged> merged = new HashMap<>();
  private final Map<Column, Double> inferred = new HashMap<>();
  private final Map<Column, Double> distinct = new HashMap<>();
  private final IdentityHashMap<ValueStatistics, ValueShares> shares = new IdentityHashMap<>();
  private final IdentityHashMap<Table, Double> declaredWidths = new IdentityHashMap<>();

  ColumnStatistics(List<Relation> relations) {
    for (Relation relation : relations) {
      register(relation);
    }
    for (Relation relation : relations) {
      if (relation instanceof Relation.Filter filter) {
        inferKeys(filter.condition());
      } else if (relation instanceof Relation.Join join) {
        inferKeys(join.condition());
      }
    }
  }

  private void register(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      List<TableColumn> declared = scan.table().columns();
      for (int i = 0; i < scan.columns().size(); i++) {
        Column column = scan.columns().get(i);
        boolean inOrder = i < declared.size() && declared.get(i).name().equals(column.name());
        stored.put(
            column,
            new Stored(scan, inOrder ? declared.get(i) : scan.table().column(column.name())));
      }
    } else if (relation instanceof Relation.Use use) {
      for (Relation.Renamed output : use.outputs()) {
        copies.put(output.column(), original(output.source()));
      }
    } else if (relation instanceof Relation.Project project) {
      register(project.outputs());
    } else if (relation instanceof Relation.Aggregate aggregate) {
      register(aggregate.keys());
    } else if (relation instanceof Relation.SetOperation operation) {
      for (Relation.SetOperation.Merged output : operation.outputs()) {
        merged.put(output.column(), output);
      }
    }
  }

  private void register(List<Relation.Computed> outputs) {
    for (Relation.Computed output : outputs) {
      Column source = Exprs.asColumn(Exprs.likely(output.value()));
      if (source != null) {
        copies.put(output.column(), original(source));
      } else {
        computed.put(output.column(), output.value());
      }
    }
  }

  /** The first column in the chain of copies that ends in {@code column}. */
  Column original(Column column) {
    return copies.getOrDefault(column, column);
  }

  /** The share given for the stored column behind this one, or else 1. A union's is its first. */
  double lookUp(Column column, Map<Column, Double> shares) {
    Column source = original(column);
    for (Relation.SetOperation.Merged union = merged.get(source);
        union != null && !shares.isEmpty() && union.sources().get(0).isPresent();
        union = merged.get(source)) {
      source = original(union.sources().get(0).get());
    }
    return shares.getOrDefault(source, 1.0);
  }

  Relation.@Nullable Scan scanOf(Column column) {
    Stored found = stored.get(original(column));
    return found == null ? null : found.scan();
  }

  /** Of two columns that are joined, the smaller table's is taken for a key of that table. */
  private void inferKeys(@Nullable Expr condition) {
    for (Expr term : Exprs.conjuncts(condition)) {
      if (term instanceof Expr.Compare compare
          && compare.operator() == Comparison.EQUAL
          && Exprs.likely(compare.left()) instanceof Expr.ColumnRef left
          && Exprs.likely(compare.right()) instanceof Expr.ColumnRef right) {
        inferKey(original(left.column()), original(right.column()));
        inferKey(original(right.column()), original(left.column()));
      }
    }
  }

  private void inferKey(Column column, Column partner) {
    Stored here = stored.get(column);
    Stored there = stored.get(partner);
    if (here == null || there == null || !isSized(here.scan()) || !isSized(there.scan())) {
      return;
    }
    double known = declaredDistinct(there);
    if (Double.isNaN(known) && isLabel(rows(here.scan()) < rows(there.scan()) ? column : partner)) {
      return;
    }
    double count = Math.min(rows(here.scan()), Double.isNaN(known) ? rows(there.scan()) : known);
    inferred.put(column, Math.min(count, inferred.getOrDefault(column, count)));
  }

  /** Text that is not what its table is keyed on, such as a country, is shared by many rows. */
  private boolean isLabel(Column column) {
    Relation.Scan scan = scanOf(column);
    if (scan == null || !column.type().isText()) {
      return false;
    }
    String distKey = scan.table().layout().distKey();
    return !column.name().equalsIgnoreCase(distKey)
        && (distKey != null || !scan.table().primaryKey().isEmpty());
  }

  static boolean isSized(Relation.Scan scan) {
    Statistics statistics = scan.table().statistics();
    return statistics.rows() != null || statistics.sizeMb() != null;
  }

  double rows(Relation.Scan scan) {
    Table table = scan.table();
    Long rows = table.statistics().rows();
    Double size = table.statistics().sizeMb();
    if (rows != null) {
      return Math.max(1, rows.doubleValue());
    } else if (size != null) {
      return Math.max(1, size * MEGABYTE / declaredWidth(table));
    }
    return table.layout().distStyle() == Layout.DistStyle.ALL
        ? Assumptions.UNSIZED_COPIED_ROWS
        : Assumptions.UNSIZED_ROWS;
  }

  double rowWidth(Relation.Scan scan) {
    return declaredWidth(scan.table()) * widthScale(scan);
  }

  double width(Column column) {
    Relation.Scan scan = scanOf(column);
    if (scan == null) {
      return width(column.type());
    }
    return column.isRest() || original(column).isRest()
        ? rowWidth(scan)
        : width(column.type()) * widthScale(scan);
  }

  private double widthScale(Relation.Scan scan) {
    Double size = scan.table().statistics().sizeMb();
    if (size == null) {
      return 1;
    }
    double scale = size * MEGABYTE / rows(scan) / declaredWidth(scan.table());
    return Math.max(
        Assumptions.LEAST_WIDTH_SCALE, Math.min(Assumptions.GREATEST_WIDTH_SCALE, scale));
  }

  private double declaredWidth(Table table) {
    Double known = declaredWidths.get(table);
    if (known != null) {
      return known;
    }
    double width = 0;
    for (TableColumn column : table.columns()) {
      width += width(column.type());
    }
    if (!table.columnsComplete() || width == 0) {
      width = Math.max(width, Assumptions.UNLISTED_COLUMNS * Assumptions.UNKNOWN_WIDTH);
    }
    declaredWidths.put(table, width);
    return width;
  }

  private static double width(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case SMALLINT -> 2;
      case INTEGER, REAL, DATE -> 4;
      case BIGINT, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> 8;
      case DECIMAL -> type.size() > 19 ? 16 : 8;
      case CHAR -> Math.max(1, type.size());
      case VARCHAR, BINARY ->
          type.size() == 0
              ? Assumptions.TEXT_WIDTH
              : 4 + Math.min(Assumptions.DOCUMENT_WIDTH, type.size() * Assumptions.VARCHAR_FILL);
      case DOCUMENT, ARRAY, STRUCT, MAP -> Assumptions.DOCUMENT_WIDTH;
      case OTHER, UNKNOWN -> Assumptions.UNKNOWN_WIDTH;
    };
  }

  /** The distinct values of the column that this one copies, before any filter. */
  double distinct(Column copy) {
    Column column = original(copy);
    Double known = distinct.get(column);
    if (known == null) {
      known = count(column);
      distinct.put(column, known);
    }
    return known;
  }

  /** The distinct count or a guess at it, for a column of {@code rows} rows if not of a table. */
  double likelyDistinct(Column column, double rows) {
    double values = distinct(column);
    Relation.Scan scan = scanOf(column);
    if (!Double.isNaN(values)) {
      return values;
    } else if (scan == null) {
      return Math.sqrt(rows);
    } else if (original(column).name().equalsIgnoreCase(scan.table().layout().distKey())) {
      return Math.max(Math.sqrt(rows(scan)), rows(scan) / Assumptions.ROWS_PER_KEY);
    }
    return column.type().kind() == SqlType.Kind.DATE
        ? Math.min(rows(scan), Assumptions.DAYS_IN_A_TABLE)
        : Math.sqrt(rows(scan));
  }

  /** How the values of the stored column that {@code expr} copies are spread, if that is known. */
  @Nullable ValueShares shares(Expr expr) {
    Column column = Exprs.asColumn(Exprs.likely(expr));
    return column == null ? null : shares(column);
  }

  @Nullable ValueShares shares(Column column) {
    Stored found = stored.get(original(column));
    TableColumn declared = found == null ? null : found.declared();
    ValueStatistics values = declared == null ? null : declared.values();
    return values == null
        ? null
        : shares.computeIfAbsent(values, v -> ValueShares.of(v, column.type(), distinct(column)));
  }

  /** A function is taken to keep the values of its most varied argument apart. */
  double distinct(Expr expr) {
    if (expr instanceof Expr.Case choice && hasConstantResults(choice)) {
      return choice.arms().size() + 1;
    }
    double most = 1;
    for (Column column : Exprs.columns(expr)) {
      most = Math.max(most, distinct(column));
    }
    return most;
  }

  private static boolean hasConstantResults(Expr.Case choice) {
    for (Expr.Case.When arm : choice.arms()) {
      if (!(arm.result() instanceof Expr.Literal)) {
        return false;
      }
    }
    return choice.otherwise() == null || choice.otherwise() instanceof Expr.Literal;
  }

  private double count(Column column) {
    Stored found = stored.get(column);
    if (found != null) {
      double declared = declaredDistinct(found);
      return Double.isNaN(declared) ? inferred.getOrDefault(column, Double.NaN) : declared;
    }
    Expr value = computed.get(column);
    if (value != null) {
      return distinct(value);
    }
    Relation.SetOperation.Merged union = merged.get(column);
    if (union == null) {
      return Double.NaN;
    }
    // Branches share their keys, but each brings its own constant tag.
    double most = 1;
    int constants = 0;
    for (Optional<Column> source : union.sources()) {
      double count = source.isPresent() ? distinct(source.get()) : Double.NaN;
      most = Math.max(most, count);
      constants += count == 1 ? 1 : 0;
    }
    return Math.max(most, constants);
  }

  private double declaredDistinct(Stored column) {
    TableColumn declared = column.declared();
    if (declared == null) {
      return Double.NaN;
    }
    Double count = declared.distinctValues();
    if (count != null && count != 0) {
      return Math.max(1, count < 0 ? -count * rows(column.scan()) : count);
    }
    List<String> key = column.scan().table().primaryKey();
    if (key.size() == 1 && key.get(0).equalsIgnoreCase(declared.name())) {
      return rows(column.scan());
    }
    SqlType type = declared.type();
    if (type.isText() && type.size() > 0 && type.size() <= 3) {
      return Math.min(Assumptions.CODES, rows(column.scan()));
    }
    return type.kind() == SqlType.Kind.BOOLEAN ? 2 : Double.NaN;
  }
}
