package dev.sqlwright.estimate;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.Facts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;

/** How many rows come out of joins and groupings. */
final class Cardinality {
  private final Facts facts;
  private final ColumnStatistics statistics;
  private final Selectivity selectivity;
  private final IdentityHashMap<Relation.Scan, Double> restricted = new IdentityHashMap<>();

  Cardinality(Facts facts, ColumnStatistics statistics, Selectivity selectivity) {
    this.facts = facts;
    this.statistics = statistics;
    this.selectivity = selectivity;
  }

  /** The rows of a scan that pass every filter that reaches it. */
  double restrictedRows(Relation.Scan scan) {
    Double rows = restricted.get(scan);
    if (rows == null) {
      rows = Math.max(1, statistics.rows(scan) * selectivity.of(facts.restrictions().of(scan)));
      restricted.put(scan, rows);
    }
    return rows;
  }

  /** The share of all pairs of rows that agree on {@code keys}. */
  double matchShare(List<JoinKey> keys, Plan left, Plan right) {
    if (keys.isEmpty()) {
      return 1;
    }
    double leftValues = 1;
    double rightValues = 1;
    for (JoinKey key : keys) {
      leftValues *= statistics.distinct(key.left());
      rightValues *= statistics.distinct(key.right());
    }
    double leftWhole = unfiltered(left);
    double rightWhole = unfiltered(right);
    if (Double.isNaN(leftValues) && Double.isNaN(rightValues)) {
      return 1 / Math.min(leftWhole, rightWhole);
    }
    leftValues = Double.isNaN(leftValues) ? Math.min(leftWhole, rightValues) : leftValues;
    rightValues = Double.isNaN(rightValues) ? Math.min(rightWhole, leftValues) : rightValues;
    if (keys.size() > 1) {
      leftValues = Math.min(leftValues, leftWhole);
      rightValues = Math.min(rightValues, rightWhole);
    }
    return 1 / domain(leftValues, left.rows(), rightValues, right.rows());
  }

  /**
   * How many values two join columns are spread over. A calendar holds far more days than a fact
   * table uses. A filter on the year keeps days that the facts use, and one on the month keeps days
   * everywhere; not knowing which we have, we take the geometric mean of the two readings.
   */
  static double domain(double leftValues, double leftRows, double rightValues, double rightRows) {
    double left = Math.sqrt(leftValues * Math.min(leftValues, leftRows));
    double right = Math.sqrt(rightValues * Math.min(rightValues, rightRows));
    return Math.max(Math.max(left, right), Math.max(1, Math.min(leftValues, rightValues)));
  }

  private static double unfiltered(Plan plan) {
    return plan instanceof Plan.Select select ? unfiltered(select.input()) : plan.rows();
  }

  /** How many groups {@code rows} rows fall into. */
  double groups(Collection<Column> keys, double rows) {
    // Columns of one table cannot form more combinations than it has rows.
    IdentityHashMap<Relation.Scan, Double> byTable = new IdentityHashMap<>();
    List<Relation.Scan> tables = new ArrayList<>();
    double groups = 1;
    for (Column key : keys) {
      Relation.Scan scan = statistics.scanOf(key);
      double values = statistics.distinct(key);
      if (Double.isNaN(values)) {
        values = Math.sqrt(scan == null ? rows : statistics.rows(scan));
      }
      if (scan == null) {
        groups *= values;
      } else {
        Double before = byTable.get(scan);
        if (before == null) {
          tables.add(scan);
        }
        byTable.put(scan, before == null ? values : before * values);
      }
    }
    for (Relation.Scan scan : tables) {
      groups *= Math.min(byTable.getOrDefault(scan, 1.0), restrictedRows(scan));
    }
    return Math.max(1, Math.min(groups, rows));
  }
}
