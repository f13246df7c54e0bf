package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.View;
import dev.sqlwright.estimate.Estimates;
import dev.sqlwright.facts.Conditions;
import dev.sqlwright.facts.EqualValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * Decides how each scan is narrowed, and which scans get a stage.
 *
 * <p>Scans are settled from the smallest narrowed table upward, and each may match its keys against
 * those settled before it. Every step is right by itself for any table contents, so any order gives
 * the same rows; this one sends filters from dimensions to facts, along chains of joins.
 */
final class TablePlanner {
  /** A key match that keeps more than this part of the rows is not worth a join. */
  private static final double USEFUL_SHARE = 0.8;

  private static final int DEEPEST_NESTING = 3;

  /** Under an OR a key match is no join but a lookup, for which the keys must fit in memory. */
  private static final double MOST_LOOKUP_KEYS = 50_000;

  /** Finding the least and greatest key reads the source twice more. */
  private static final double MOST_RANGE_KEYS = 1_000_000;

  private final Subject subject;
  private final Names names;
  private final Set<Relation> excluded;
  private final SqlPrinter printer;
  private final List<TableStage> stages = new ArrayList<>();
  private final IdentityHashMap<Relation.Scan, Narrowing> settled = new IdentityHashMap<>();
  private final IdentityHashMap<Relation.Scan, TableStage> stageOf = new IdentityHashMap<>();

  TablePlanner(Subject subject, Names names, Set<Relation> excluded) {
    this.subject = subject;
    this.names = names;
    this.excluded = excluded;
    printer = new SqlPrinter(subject.dialect, in -> keysOf(in, ""));
  }

  IdentityHashMap<Relation.Scan, Narrowing> reads() {
    return settled;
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

  List<TableStage> plan() {
    Map<String, Siblings> tables = new HashMap<>();
    IdentityHashMap<Relation.Scan, List<Siblings>> dependents = new IdentityHashMap<>();
    for (Relation.Scan scan : subject.scans) {
      if (scan.reference().plain()) {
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
      for (Narrowing read : settle(next.waiting)) {
        queue.addAll(dependents.getOrDefault(read.scan(), List.of()));
      }
    }
    aggregateEarly();
    return stages;
  }

  private void aggregateEarly() {
    for (Relation.Scan scan : subject.scans) {
      PreAggregation aggregation = subject.aggregations.get(scan);
      TableStage stage = stageOf.get(scan);
      if (aggregation == null
          || excluded.contains(aggregation.project())
          || !isStageable(scan)
          || (stage != null && stage.readers.size() > 1)) {
        continue;
      }
      Narrowing read = settled.getOrDefault(scan, Narrowing.none(scan));
      OptionalDouble groups = aggregation.groups(subject, read);
      if (groups.isPresent()) {
        (stage == null ? addStage(List.of(read)) : stage)
            .aggregate(subject, aggregation, groups.getAsDouble());
      }
    }
  }

  private TableStage addStage(List<Narrowing> readers) {
    TableStage stage = new TableStage(subject, names, readers);
    stages.add(stage);
    readers.forEach(reader -> stageOf.put(reader.scan(), stage));
    return stage;
  }

  /** Settles the scans that can be narrowed now, and leaves the others waiting. */
  private List<Narrowing> settle(List<Relation.Scan> waiting) {
    boolean readOnce = !waiting.isEmpty() && mustBeReadOnce(waiting);
    List<Narrowing> narrowed = new ArrayList<>();
    for (Relation.Scan scan : waiting) {
      Narrowing read = narrow(scan);
      if (readOnce || !read.terms().isEmpty()) {
        narrowed.add(read);
      }
    }
    List<Narrowing> toStage = new ArrayList<>();
    for (Narrowing read : narrowed) {
      settled.put(read.scan(), read);
      if (isStageable(read.scan())) {
        toStage.add(read);
      }
    }
    waiting.removeIf(settled::containsKey);
    for (List<Narrowing> readers : readOnce ? List.of(toStage) : Sharing.group(subject, toStage)) {
      addStage(readers);
    }
    return narrowed;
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

  private Narrowing narrow(Relation.Scan scan) {
    List<Expr> condition = new ArrayList<>();
    for (Expr term : subject.copyable(scan)) {
      condition.addAll(
          Conditions.weaken(
              List.of(term),
              atom ->
                  !(atom instanceof Expr.KeyIn match) || isUsable(match, scan, atom != term)
                      ? atom
                      : null));
    }
    condition = withoutRedundantMatches(Conditions.distinct(condition));

    // The cheap tests first, then the key matches from the most selective.
    List<Expr> matches = new ArrayList<>(condition);
    matches.removeIf(term -> !Narrowing.hasKeyMatch(term));
    matches.sort((a, b) -> Double.compare(share(scan, List.of(a)), share(scan, List.of(b))));
    condition.removeIf(Narrowing::hasKeyMatch);
    List<String> terms = printer.terms(condition);
    for (Expr match : matches) {
      terms.add(sortKeyRange(scan, match) + printer.term(match));
    }
    condition.addAll(matches);
    int depth = 0;
    for (Expr.KeyIn match : Narrowing.keyMatches(matches)) {
      depth = Math.max(depth, stageOf.containsKey(match.source()) ? 1 : source(match).depth() + 1);
    }
    return new Narrowing(scan, condition, terms, share(scan, condition), depth);
  }

  private Narrowing source(Expr.KeyIn match) {
    return Objects.requireNonNull(settled.get(match.source()));
  }

  private boolean isUsable(Expr.KeyIn match, Relation.Scan target, boolean underOr) {
    Relation.Scan scan = match.source();
    Narrowing source = settled.get(scan);
    if (source == null || source.terms().isEmpty()) {
      return false;
    }
    Estimates estimates = subject.estimates;
    boolean smaller = estimates.rows(scan) <= estimates.rows(target);
    boolean readable =
        stageOf.containsKey(scan) || (readsTheSameTwice(scan) && source.depth() < DEEPEST_NESTING);
    boolean helps =
        (estimates.isSized(scan) && smaller)
            ? source.share() <= USEFUL_SHARE
            : subject.isLarge(target) && shareMatching(match) <= USEFUL_SHARE;
    return readable
        && helps
        && (!underOr || estimates.rows(scan) * source.share() <= MOST_LOOKUP_KEYS);
  }

  /** A view may call RANDOM, and an external table may change within the transaction. */
  private static boolean readsTheSameTwice(Relation.Scan scan) {
    View view = scan.table().view();
    return scan.inCatalog() && !scan.table().external() && (view == null || view.materialized());
  }

  private List<Expr> withoutRedundantMatches(List<Expr> condition) {
    List<Expr> kept = new ArrayList<>(condition);
    for (Expr term : condition) {
      if (term instanceof Expr.KeyIn match && isImplied(match, kept)) {
        kept.removeIf(other -> other == match);
      }
    }
    return kept;
  }

  /** Whether all that narrowed the source is known already, or comes through another match. */
  private boolean isImplied(Expr.KeyIn match, List<Expr> condition) {
    List<Expr> known = new ArrayList<>();
    for (Expr term : condition) {
      if (term instanceof Expr.KeyIn other && other != match) {
        known.addAll(saidOfKeys(other));
      } else if (term != match) {
        known.add(term);
      }
    }
    known = Conditions.distinct(known);
    List<Expr> said = saidOfKeys(match);
    return covers(known, List.of(match))
        || (said.size() == source(match).condition().size() && covers(known, said));
  }

  private static boolean covers(List<Expr> known, List<Expr> terms) {
    List<Expr> both = new ArrayList<>(known);
    both.addAll(terms);
    return Conditions.distinct(both).size() == known.size();
  }

  /** The terms of the source's condition that test only the matched columns, said of our keys. */
  private List<Expr> saidOfKeys(Expr.KeyIn match) {
    List<Expr> said = new ArrayList<>();
    for (Expr term : source(match).condition()) {
      Expr restated =
          match.sourceColumns().containsAll(Exprs.columns(term))
              ? Conditions.replace(
                  term, ref -> match.keys().get(match.sourceColumns().indexOf(ref.column())))
              : null;
      if (restated != null) {
        said.add(restated);
      }
    }
    return said;
  }

  private double share(Relation.Scan scan, List<Expr> condition) {
    List<Expr> filters = new ArrayList<>();
    double share = 1;
    for (Expr term : condition) {
      if (term instanceof Expr.KeyIn match) {
        share *= shareMatching(match);
      } else if (Narrowing.hasKeyMatch(term)) {
        double missed = 1;
        for (Expr arm : Exprs.disjuncts(term)) {
          missed *= 1 - share(scan, Exprs.conjuncts(arm));
        }
        share *= 1 - missed;
      } else {
        filters.add(term);
      }
    }
    return share * subject.estimates.selectivity(scan, filters);
  }

  /** The keys that survive in the source, as a part of the keys that the target holds. */
  private double shareMatching(Expr.KeyIn match) {
    Estimates estimates = subject.estimates;
    double kept = source(match).share();
    double rows = estimates.rows(match.source());
    double share = 1;
    for (int i = 0; i < match.keys().size(); i++) {
      double keys = Math.max(1, estimates.distinctValues(match.sourceColumns().get(i)));
      double surviving = keys * (1 - Math.pow(1 - kept, Math.max(1, rows / keys)));
      Column own = Exprs.asColumn(match.keys().get(i));
      share = Math.min(share, surviving / (own == null ? keys : estimates.distinctValues(own)));
    }
    return share;
  }

  /** Zone maps skip blocks by a range, not by a join, so a match on the sort key gets both. */
  private String sortKeyRange(Relation.Scan scan, Expr term) {
    if (!(term instanceof Expr.KeyIn match) || !givesRange(subject, scan, match, source(match))) {
      return "";
    }
    String key = printer.print(match.keys().get(0));
    String least = key + " >= (" + keysOf(match, "MIN") + ")" + TableStage.AND;
    return least + key + " <= (" + keysOf(match, "MAX") + ")" + TableStage.AND;
  }

  static boolean givesRange(
      Subject subject, Relation.Scan scan, Expr.KeyIn match, Narrowing source) {
    List<String> sortKeys = scan.table().layout().sortKeys();
    return subject.hasKeys()
        && !sortKeys.isEmpty()
        && match.keys().size() == 1
        && match.keys().get(0) instanceof Expr.ColumnRef key
        && key.column().name().equalsIgnoreCase(sortKeys.get(0))
        && (key.type().isExactNumber() || key.type().isDateOrTimestamp())
        && EqualValues.sameFamily(key.type(), match.sourceColumns().get(0).type())
        && subject.estimates.rows(match.source()) * source.share() <= MOST_RANGE_KEYS;
  }

  /** The query for a match's keys, or for an aggregate of them. */
  private String keysOf(Expr.KeyIn match, String aggregate) {
    StringJoiner columns = new StringJoiner(", ");
    for (Column column : match.sourceColumns()) {
      String name = subject.dialect.quote(column.name());
      columns.add(aggregate.isEmpty() ? name : aggregate + "(" + name + ")");
    }
    Narrowing source = source(match);
    TableStage stage = stageOf.get(match.source());
    List<String> terms = source.terms();
    if (stage != null) {
      // A shared stage also holds the rows of its other readers.
      terms = new ArrayList<>(stage.readers.size() == 1 ? List.of() : terms);
      terms.removeAll(stage.terms());
    }
    return "SELECT "
        + columns
        + " FROM "
        + (stage == null ? subject.tableSql(match.source()) : stage.name)
        + (terms.isEmpty() ? "" : " WHERE " + String.join(" AND ", terms));
  }
}
