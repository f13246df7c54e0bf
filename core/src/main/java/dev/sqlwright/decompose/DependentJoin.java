package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.config.Dependency;
import dev.sqlwright.estimate.Estimates;
import dev.sqlwright.estimate.Movement;
import dev.sqlwright.facts.NullRejection;
import dev.sqlwright.facts.Nullability;
import dev.sqlwright.joins.SharedKey;
import dev.sqlwright.text.Amounts;
import dev.sqlwright.text.Edits;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A join of two tables that are distributed alike, on a column that the user promises decides the
 * distribution key. Adding the key's equality changes no row and lets the tables stay where they
 * are. It goes right beside the written equality, so outer joins keep their meaning.
 *
 * @param equalities the written equalities on the promise's columns
 * @param nullable whether the key can be NULL, so that its equality would lose matching rows
 * @param split how to keep those rows; null when there are none, or no way
 */
record DependentJoin(
    SharedKey shared,
    List<Expr.Compare> equalities,
    Column key,
    boolean nullable,
    @Nullable NullKeySplit split) {

  boolean isUsable() {
    return !nullable || split != null;
  }

  static List<DependentJoin> find(Subject subject, List<Dependency> promises) {
    List<DependentJoin> found = new ArrayList<>();
    for (Movement movement : promises.isEmpty() ? List.<Movement>of() : subject.movements()) {
      SharedKey shared = SharedKey.of(movement, subject.facts);
      if (shared == null || shared.declaredIn(promises) == null) {
        continue;
      }
      Column outerKey = Keys.named(shared.key(), shared.outer().columns());
      Column innerKey = Keys.named(shared.key(), shared.inner().columns());
      List<Expr.Compare> equalities = writtenEqualities(subject, shared);
      if (outerKey != null
          && innerKey != null
          && !equalities.isEmpty()
          && !subject.pruning.repeated.hold(equalities.get(0).span())) {
        boolean nullable =
            !isNeverNull(subject, shared.outer(), outerKey)
                && !isNeverNull(subject, shared.inner(), innerKey);
        NullKeySplit split = null;
        if (nullable && found.stream().allMatch(earlier -> earlier.split() == null)) {
          split = NullKeySplit.of(subject, shared.outer(), outerKey, shared.inner());
          split =
              split != null
                  ? split
                  : NullKeySplit.of(subject, shared.inner(), innerKey, shared.outer());
        }
        found.add(new DependentJoin(shared, equalities, outerKey, nullable, split));
      }
    }
    return found;
  }

  /** The join's equalities, if one ON or WHERE holds them all and can name both tables. */
  private static List<Expr.Compare> writtenEqualities(Subject subject, SharedKey shared) {
    for (Relation.Scan scan : List.of(shared.outer(), shared.inner())) {
      if (subject.needsNewAlias(scan)
          || !scan.reference().qualifiers().isEmpty()
          || !scan.reference().columnAliases().isEmpty()) {
        return List.of();
      }
    }
    for (Relation relation : subject.facts.relations()) {
      if (relation instanceof Relation.Filter
          || (relation instanceof Relation.Join join && join.form() == Relation.Join.Form.ON)) {
        Map<String, Expr.Compare> byColumn = new LinkedHashMap<>();
        for (Expr term : Exprs.conjuncts(Trees.expressions(relation).get(0))) {
          if (term instanceof Expr.Compare compare
              && compare.operator() == Comparison.EQUAL
              && compare.left() instanceof Expr.ColumnRef a
              && compare.right() instanceof Expr.ColumnRef b
              && a.column().name().equalsIgnoreCase(b.column().name())
              && (links(shared, a.column(), b.column()) || links(shared, b.column(), a.column()))) {
            byColumn.put(a.column().name(), compare);
          }
        }
        if (byColumn.keySet().containsAll(shared.columns())) {
          return List.copyOf(byColumn.values());
        }
      }
    }
    return List.of();
  }

  private static boolean links(SharedKey shared, Column outer, Column inner) {
    return shared.outer().columns().contains(outer) && shared.inner().columns().contains(inner);
  }

  Relation.Scan left() {
    return shared.outer();
  }

  Relation.Scan right() {
    return shared.inner();
  }

  /** By the promise, a key that is not NULL on one side is not NULL in the rows that it matches. */
  private static boolean isNeverNull(Subject subject, Relation.Scan scan, Column key) {
    return subject.facts.nullability().of(scan, key) == Nullability.NOT_NULL
        || subject.restrictions.proved(scan).stream()
            .anyMatch(term -> NullRejection.rejects(term, column -> column == key));
  }

  /**
   * @param hideKeys whether to write the other equalities as pairs of bounds, which a planner
   *     cannot hash on
   */
  void apply(Subject subject, Edits edits, boolean hideKeys) {
    addToEqualities(shared.equality(subject.dialect), edits, hideKeys);
  }

  /** Adds the half of the query for NULL keys. It repeats all other edits, so it comes last. */
  void addNullHalf(Subject subject, Edits edits, Span query) {
    if (split != null) {
      split.restrict(subject, edits, "IS NOT NULL");
      String withKey = edits.render(query);
      split.restrict(subject, edits, "IS NULL");
      addToEqualities(split.otherKey() + " IS NULL", edits, false);
      edits.replace(query, withKey + "\nUNION ALL\n" + edits.render(query));
    }
  }

  private void addToEqualities(String term, Edits edits, boolean hideKeys) {
    for (Expr.Compare equality : equalities) {
      String sql = equality.span().text();
      if (hideKeys) {
        String a = edits.render(equality.left().span());
        String b = edits.render(equality.right().span());
        sql = a + " >= " + b + " AND " + a + " <= " + b;
      }
      if (equality == equalities.get(0)) {
        sql += " AND " + term;
      }
      edits.replace(equality.span(), sql);
    }
  }

  String safety() {
    return "promised: it rests on the declared dependency that equal "
        + String.join(", ", shared.columns())
        + " means equal "
        + key.name()
        + " in "
        + left().table().name()
        + " and "
        + right().table().name()
        + (split == null ? "" : ", or NULL in both")
        + ". If the data breaks that promise, rows are lost.";
  }

  /** What hashing on the distribution key alone costs, in words. */
  String pairsCompared(Subject subject) {
    Estimates estimates = subject.estimates;
    if (!estimates.knowsDistinctValues(key)
        || !estimates.isSized(left())
        || !estimates.isSized(right())) {
      return "How many pairs that makes is unknown: give n_distinct for " + key.name() + ".";
    }
    double pairs = rows(subject, left()) * rows(subject, right()) / estimates.distinctValues(key);
    return "That is about "
        + Amounts.count(pairs)
        + " pairs, where a shuffle moves "
        + Amounts.count(rows(subject, left()) + rows(subject, right()))
        + " rows.";
  }

  private static double rows(Subject subject, Relation.Scan scan) {
    return subject.estimates.rows(scan)
        * subject.estimates.selectivity(scan, subject.facts.restrictions().of(scan));
  }
}
