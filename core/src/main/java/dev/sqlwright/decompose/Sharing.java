package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.estimate.Staged;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which scans of one table share a stage. Sharing saves a pass over the table, but every
 * reader then reads the rows and columns of the others.
 */
final class Sharing {
  /** Trying every group for every scan is quadratic, and a UNION can have thousands. */
  private static final int GROUPS_TRIED = 4;

  private Sharing() {}

  private static final class Group {
    final List<Narrowing> readers = new ArrayList<>();
    final Set<List<String>> conditions = new HashSet<>();
    final Map<String, Column> columns = new HashMap<>();
    final Set<String> joinTerms;
    double share;
    double scanWork;

    Group(Set<String> joinTerms) {
      this.joinTerms = joinTerms;
    }
  }

  static List<List<Narrowing>> group(Subject subject, List<Narrowing> reads) {
    List<Group> groups = new ArrayList<>();
    for (Narrowing read : reads) {
      Group alone = new Group(joinTerms(subject, read));
      add(subject, alone, read);
      Group best = null;
      double bestSaving = 0;
      for (Group group : groups.subList(Math.max(0, groups.size() - GROUPS_TRIED), groups.size())) {
        double saving = group.joinTerms.equals(alone.joinTerms) ? saving(subject, group, alone) : 0;
        if (saving > bestSaving) {
          best = group;
          bestSaving = saving;
        }
      }
      if (best == null) {
        groups.add(alone);
      } else {
        add(subject, best, read);
      }
    }
    List<List<Narrowing>> readers = new ArrayList<>();
    groups.forEach(group -> readers.add(group.readers));
    return readers;
  }

  /**
   * The key matches that are too large to stand under an OR, so that all sharers must have them.
   */
  private static Set<String> joinTerms(Subject subject, Narrowing read) {
    Set<String> terms = new HashSet<>();
    for (int i = 0; i < read.condition().size(); i++) {
      if (read.condition().get(i) instanceof Expr.KeyIn match
          && subject.mayBeLarge(match.source())) {
        terms.add(read.terms().get(i));
      }
    }
    return terms;
  }

  private static void add(Subject subject, Group group, Narrowing read) {
    group.readers.add(read);
    group.share =
        group.conditions.add(read.terms()) ? union(group.share, read.share()) : group.share;
    Collection<Column> columns = subject.pruning.columns(read.scan());
    columns.forEach(column -> group.columns.putIfAbsent(column.name(), column));
    group.scanWork =
        Math.max(group.scanWork, subject.costs.read(read.scan(), read.filters(), columns).work());
  }

  private static double union(double a, double b) {
    return a + b - a * b;
  }

  private static double saving(Subject subject, Group group, Group alone) {
    Narrowing read = alone.readers.get(0);
    Map<String, Column> columns = new HashMap<>(group.columns);
    columns.putAll(alone.columns);
    double share =
        group.conditions.contains(read.terms()) ? group.share : union(group.share, alone.share);
    int readers = group.readers.size();
    double apart =
        work(subject, read.scan(), group.share, group.columns.values(), readers)
            + work(subject, read.scan(), alone.share, alone.columns.values(), 1);
    double together = work(subject, read.scan(), share, columns.values(), readers + 1);
    // Readers of other columns or other ranges of the sort key have less of a pass in common.
    double common =
        Math.min(group.scanWork, alone.scanWork)
            * (1
                - (columns.size() - group.columns.size())
                    / (double) Math.max(1, alone.columns.size()));
    return common + apart - together;
  }

  /** Writing a stage and reading it back, once for each reader. */
  private static double work(
      Subject subject, Relation.Scan scan, double share, Collection<Column> columns, int readers) {
    double rows = subject.estimates.rows(scan) * share;
    Staged staged = Keys.NONE.staged(rows, rows * subject.width(columns), List.of());
    return subject.costs.write(staged, false).work()
        + readers * subject.costs.reread(staged).work();
  }
}
