package dev.sqlwright.decompose;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides in which order the scans are narrowed, and which of them get a stage.
 *
 * <p>Scans are settled from the smallest narrowed table upward, and each may match its keys against
 * the scans and subqueries settled before it. Every step is right by itself for any table contents,
 * so any order gives the same rows; this one sends filters from dimensions to facts, along chains
 * of joins.
 */
final class TablePlanner {
  /** Counting a filter twice does little harm when it keeps more than this. */
  private static final double MISLEADING_SHARE = 0.25;

  /** A table with this many times fewer rows gains little from the keys of the other. */
  private static final int MUCH_SMALLER = 10;

  private final Subject subject;
  private final Names names;
  private final Set<Relation> excluded;
  private final Settled settled;
  private final FilterSql sql;
  private final Narrower narrower;
  private final List<TableStage> stages = new ArrayList<>();

  /** The narrowed scans, as they were settled. */
  private final List<Relation.Scan> inOrder = new ArrayList<>();

  /** The scans whose rows are final, narrowed or not. */
  private final Set<Relation> closed = Trees.identitySet();

  /** The scans that are waiting for a subquery to be settled. */
  private final Set<Relation> suspended = Trees.identitySet();

  TablePlanner(Subject subject, Names names, Set<Relation> excluded, Settled settled) {
    this.subject = subject;
    this.names = names;
    this.excluded = excluded;
    this.settled = settled;
    sql = new FilterSql(subject, settled);
    narrower = new Narrower(subject, settled, sql);
  }

  /** The scans of one table. */
  private static final class Siblings {
    final List<Relation.Scan> waiting = new ArrayList<>();
    final double rows;
    final int position;

    Siblings(double rows, int position) {
      this.rows = rows;
      this.position = position;
    }
  }

  /** Makes the made-up reads that key matches name usable, unless the real scan says as much. */
  private void settleExtraReads() {
    for (Relation.Scan scan : subject.scans) {
      for (Expr.KeyIn match : Narrowing.keyMatches(subject.copyable(scan))) {
        Relation.Scan extra = match.source();
        Relation real =
            Objects.requireNonNull(subject.facts.origins().producer(match.sourceColumns().get(0)));
        if (subject.isExtraRead(match)
            && extra.reference().plain()
            && closed.add(extra)
            && !Narrower.covers(subject.copyable(real), subject.copyable(extra))) {
          settled.reads.put(extra, narrower.narrow(extra, subquery -> false));
        }
      }
    }
  }

  List<TableStage> plan() {
    settleExtraReads();
    settleAll(subject.scans);
    aggregateEarly();
    if (!subject.hasKeys()) {
      stageForStatistics();
    }
    return stages;
  }

  private void settleAll(List<Relation.Scan> scans) {
    Map<String, Siblings> tables = new HashMap<>();
    IdentityHashMap<Relation.Scan, List<Siblings>> dependents = new IdentityHashMap<>();
    for (Relation.Scan scan : scans) {
      if (scan.reference().plain() && !closed.contains(scan)) {
        // Without --database, a.public.t and b.public.t can both find one catalog entry.
        String key = scan.table().name() + " " + scan.reference().written().database();
        Siblings siblings =
            tables.computeIfAbsent(
                key, k -> new Siblings(subject.estimates.rows(scan), tables.size()));
        siblings.waiting.add(scan);
        for (Expr.KeyIn match : Narrowing.keyMatches(subject.copyable(scan))) {
          dependents.computeIfAbsent(match.source(), s -> new ArrayList<>()).add(siblings);
        }
      }
    }
    TreeSet<Siblings> queue =
        new TreeSet<>(
            (a, b) -> a.rows == b.rows ? a.position - b.position : Double.compare(a.rows, b.rows));
    queue.addAll(tables.values());
    for (Siblings next = queue.pollFirst(); next != null; next = queue.pollFirst()) {
      int before = inOrder.size();
      settle(next.waiting);
      for (Relation.Scan scan : inOrder.subList(before, inOrder.size())) {
        queue.addAll(dependents.getOrDefault(scan, List.of()));
      }
    }
    closed.addAll(scans);
  }

  private void aggregateEarly() {
    for (Relation.Scan scan : subject.scans) {
      PreAggregation aggregation = subject.aggregations.get(scan);
      TableStage stage = settled.stages.get(scan);
      if (aggregation == null
          || excluded.contains(aggregation.project())
          // A grouped subquery rewrites the same aggregates.
          || subject.candidates.at(aggregation.project()) instanceof GroupedSubquery
          || !isStageable(scan)
          || (stage != null && stage.readers.size() > 1)) {
        continue;
      }
      Narrowing read = settled.reads.getOrDefault(scan, Narrowing.none(scan));
      OptionalDouble groups = aggregation.groups(subject, read);
      if (groups.isPresent()) {
        (stage == null ? addStage(List.of(read)) : stage)
            .aggregate(subject, aggregation, groups.getAsDouble());
      }
    }
  }

  /**
   * The query still filters and joins the small tables that narrowed a stage. PostgreSQL would
   * count those filters a second time, expect a row or two, and choose nested loops. The statistics
   * of a stage tell it that the filter drops nothing more.
   */
  private void stageForStatistics() {
    Map<List<Object>, List<Narrowing>> alike = new LinkedHashMap<>();
    Set<Relation> seen = Trees.identitySet();
    List<Narrowing> narrowed = new ArrayList<>();
    stages.forEach(stage -> narrowed.addAll(stage.readers));
    // Each table found is narrowed in turn, by the next in its chain of joins.
    for (int i = 0; i < narrowed.size(); i++) {
      for (Expr.KeyIn match : narrowed.get(i).keyMatches()) {
        Narrowing source = settled.source(match);
        Relation.Scan scan = source.scan();
        if (source.share() < MISLEADING_SHARE
            && !settled.stages.containsKey(scan)
            && !subject.mayBeLarge(scan)
            && subject.isReplaceable(scan)
            && subject.pruning.isEvaluated(scan)
            && seen.add(scan)) {
          List<Object> key = List.of(subject.tableSql(scan), source.terms());
          alike.computeIfAbsent(key, k -> new ArrayList<>()).add(source);
          narrowed.add(source);
        }
      }
    }
    // Other stages keep reading the tables themselves, which parallel workers can share.
    alike.values().forEach(readers -> newStage(readers).forStatistics = true);
  }

  private TableStage addStage(List<Narrowing> readers) {
    TableStage stage = newStage(readers);
    readers.forEach(reader -> settled.stages.put(reader.scan(), stage));
    return stage;
  }

  private TableStage newStage(List<Narrowing> readers) {
    TableStage stage = new TableStage(subject, names, readers, sql.anyOf(readers));
    stage.sources.addAll(sql.sources(readers, stage.terms));
    stages.add(stage);
    return stage;
  }

  /** Settles the scans that can be narrowed now, and leaves the others waiting. */
  private void settle(List<Relation.Scan> waiting) {
    IdentityHashMap<Relation.Scan, Set<Expr>> readable = new IdentityHashMap<>();
    for (Relation.Scan scan : waiting) {
      readable.put(scan, closed.contains(scan) ? Trees.identitySet() : settleSubqueries(scan));
    }
    List<Narrowing> narrowed = new ArrayList<>();
    List<Relation.Scan> open = new ArrayList<>(waiting);
    open.removeIf(closed::contains);
    boolean readOnce = !open.isEmpty() && mustBeReadOnce(open);
    for (Relation.Scan scan : open) {
      Narrowing read = narrower.narrow(scan, Objects.requireNonNull(readable.get(scan))::contains);
      if (readOnce || !read.terms().isEmpty()) {
        narrowed.add(read);
      }
    }
    List<Narrowing> toStage = new ArrayList<>();
    for (Narrowing read : narrowed) {
      settled.reads.put(read.scan(), read);
      inOrder.add(read.scan());
      closed.add(read.scan());
      if (isStageable(read.scan())) {
        toStage.add(read);
      }
    }
    waiting.removeIf(closed::contains);
    for (List<Narrowing> readers : readOnce ? List.of(toStage) : Sharing.group(subject, toStage)) {
      addStage(readers);
    }
  }

  /** Settles the subqueries that the scan is better narrowed by, and gives them. */
  private Set<Expr> settleSubqueries(Relation.Scan scan) {
    Set<Expr> readable = Trees.identitySet();
    List<Expr.Subquery> subqueries = Narrowing.subqueries(subject.copyable(scan));
    boolean narrowed =
        !subqueries.isEmpty() && !narrower.narrow(scan, subquery -> false).terms().isEmpty();
    suspended.add(scan);
    for (Expr.Subquery subquery : subqueries) {
      Relation root = subquery.query().root();
      ComputedStage.Candidate candidate = subject.candidates.at(root);
      if (candidate == null || excluded.contains(root) || !narrower.helps(subquery)) {
        continue;
      }
      List<Relation.Scan> inside = subject.candidates.scansBeneath(root);
      // Settling large tables early keeps them from sharing stages, which a small one is not worth.
      boolean worthIt = subject.mayBeLarge(scan) || inside.stream().noneMatch(subject::mayBeLarge);
      if (worthIt
          && inside.stream().noneMatch(s -> suspended.contains(s) || s.table().external())
          && !(narrowed && inside.stream().anyMatch(s -> couldBeNarrowedBy(s, scan)))) {
        settleAll(inside);
        settled.queries.computeIfAbsent(root, r -> new ComputedStage(candidate, names));
        readable.add(subquery);
      }
    }
    suspended.remove(scan);
    return readable;
  }

  /** Keys can pass only one way, and into a subquery they also shrink its own work. */
  private boolean couldBeNarrowedBy(Relation.Scan inner, Relation.Scan source) {
    return !closed.contains(inner)
        && subject.mayBeLarge(inner)
        && subject.estimates.rows(inner) * MUCH_SMALLER >= subject.estimates.rows(source)
        && Narrowing.keyMatches(subject.copyable(inner)).stream()
            .anyMatch(match -> match.source() == source);
  }

  /** External tables are outside the snapshot and billed by the byte. */
  private boolean mustBeReadOnce(List<Relation.Scan> scans) {
    return scans.get(0).table().external()
        && (scans.size() > 1 || subject.isReadAgain(scans.get(0)))
        && scans.stream().allMatch(this::isStageable);
  }

  private boolean isStageable(Relation.Scan scan) {
    return (subject.mayBeLarge(scan) || scan.table().external())
        && subject.isReplaceable(scan)
        && !excluded.contains(scan);
  }
}
