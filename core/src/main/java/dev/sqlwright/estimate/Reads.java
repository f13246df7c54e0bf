package dev.sqlwright.estimate;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.Layout;
import java.util.ArrayList;
import java.util.List;

/** What it takes to read a table: whole, by the blocks that a filter leaves, or by an index. */
final class Reads {
  private final ColumnStatistics statistics;
  private final Selectivity selectivity;

  Reads(ColumnStatistics statistics, Selectivity selectivity) {
    this.statistics = statistics;
    this.selectivity = selectivity;
  }

  /** The cost of reading {@code width} bytes of each row in a share of a table's blocks. */
  Cost scan(Relation.Scan scan, double zoneShare, double width, boolean cluster) {
    Assumptions.Prices prices = cluster ? Assumptions.CLUSTER : Assumptions.SINGLE_SERVER;
    double rows = statistics.rows(scan) * (cluster ? zoneShare : 1);
    double bytes = rows * (cluster ? width : statistics.rowWidth(scan));
    double work = bytes * prices.byteScanned() + rows * prices.rowScanned();
    double factor = scan.table().external() ? prices.externalScan() : 1 / prices.parallelGain();
    return new Cost(bytes, 0, 0, work * factor);
  }

  /**
   * The work of fetching the rows that match {@code probes} values of {@code keys} on a single
   * server. Infinite unless one of them leads the primary key, and few rows are wanted.
   */
  double lookUp(Relation.Scan scan, List<Expr> keys, double probes) {
    double values = 1;
    for (String name : scan.table().primaryKey()) {
      double distinct = distinctValues(keys, name);
      if (distinct == 0) {
        break;
      }
      values *= Double.isNaN(distinct) ? 1 : distinct;
    }
    double rows = statistics.rows(scan);
    double rowsEach = Math.max(1, rows / values);
    return values == 1 || probes * rowsEach > Assumptions.LOOKED_UP_SHARE * rows
        ? Double.POSITIVE_INFINITY
        : probes * (1 + rowsEach) * Assumptions.SINGLE_SERVER.indexProbe() / 2;
  }

  /** Of the key that copies the named column; 0 if none does. */
  private double distinctValues(List<Expr> keys, String name) {
    for (Expr key : keys) {
      Column column = Exprs.asColumn(Exprs.likely(key));
      if (column != null && statistics.original(column).name().equalsIgnoreCase(name)) {
        return statistics.distinct(column);
      }
    }
    return 0;
  }

  /** The share of a table's blocks that zone maps and partitions leave to be read. */
  double zoneShare(Relation.Scan scan, List<Expr> filters) {
    Layout layout = scan.table().layout();
    List<String> keys = new ArrayList<>(layout.partitionColumns());
    int sorted = layout.interleaved() ? layout.sortKeys().size() : 1;
    keys.addAll(layout.sortKeys().subList(0, Math.min(sorted, layout.sortKeys().size())));
    List<Expr> pruning = new ArrayList<>();
    for (Expr filter : filters) {
      for (String key : keys) {
        if (bounds(filter, key)) {
          pruning.add(filter);
          break;
        }
      }
    }
    Double percent = scan.table().statistics().unsorted();
    double unsorted = percent == null ? 0 : Math.max(0, Math.min(1, percent / 100));
    return unsorted + (1 - unsorted) * selectivity.of(pruning);
  }

  /** Whether a block's least and greatest value of a column can rule it out under this filter. */
  static boolean bounds(Expr filter, String column) {
    if (filter instanceof Expr.Or or) {
      for (Expr arm : or.terms()) {
        if (!bounds(arm, column)) {
          return false;
        }
      }
      return true;
    } else if (filter instanceof Expr.And and) {
      for (Expr term : and.terms()) {
        if (bounds(term, column)) {
          return true;
        }
      }
      return false;
    } else if (filter instanceof Expr.Compare compare) {
      return (isNamed(compare.left(), column) && Exprs.columns(compare.right()).isEmpty())
          || (isNamed(compare.right(), column) && Exprs.columns(compare.left()).isEmpty());
    }
    return (filter instanceof Expr.Between between && isNamed(between.value(), column))
        || (filter instanceof Expr.InList in && isNamed(in.value(), column));
  }

  private static boolean isNamed(Expr expr, String name) {
    return Exprs.likely(expr) instanceof Expr.ColumnRef ref
        && ref.column().name().equalsIgnoreCase(name);
  }
}
