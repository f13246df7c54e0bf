package dev.sqlwright.decompose;

import static dev.sqlwright.decompose.KeyFilters.FEWEST_KEY_VALUES;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.decompose.KeyGraph.Edge;
import dev.sqlwright.decompose.KeyGraph.End;
import dev.sqlwright.decompose.KeyGraph.Node;
import dev.sqlwright.estimate.Assumptions;
import dev.sqlwright.text.Amounts;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Picks each stage's DISTKEY and SORTKEY. Joins are taken from the largest down, and each gets both
 * its sides on the join column if both are still free to choose. A large table that has no stage
 * gets one when a join or a large GROUP BY would move it anyway.
 */
final class KeyChooser {
  /** Amazon's guidance: from this ratio of fullest to emptiest slice, change the distribution. */
  static final double SKEWED = 4;

  /** A GROUP BY with fewer groups shrinks on each slice first, and moves little. */
  private static final double LARGE_GROUP_BY = 1_000_000;

  /** An estimate below this can be wrong many times over and still be cheap to copy. */
  private static final double FEW_ROWS = 100_000;

  private final Subject subject;
  private final Names names;
  private final List<TableStage> tables;
  private final IdentityHashMap<ComputedStage, Node> nodeOfQuery = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Node> nodes = new IdentityHashMap<>();
  private final Set<Node> mayBeRekeyed = Trees.identitySet();

  /**
   * @param tables gains a stage for each table that is re-keyed
   */
  KeyChooser(
      Subject subject,
      Names names,
      List<TableStage> tables,
      List<ComputedStage> computed,
      Set<Relation> excluded) {
    this.subject = subject;
    this.names = names;
    this.tables = tables;

    for (TableStage stage : tables) {
      Node node =
          new Node(
              stage.name, stage.rows, stage.bytes, stage.storedColumns(), stage.scan().table());
      node.staged = true;
      for (Narrowing reader : stage.readers) {
        nodes.put(reader.scan(), node);
        // The filters that stayed behind are read against the stage too.
        List<Expr> filters = new ArrayList<>(reader.filters());
        filters.addAll(subject.facts.restrictions().of(reader.scan()));
        node.conditions.add(filters);
      }
    }
    for (Relation.Scan scan : subject.scans) {
      if (!nodes.containsKey(scan)) {
        addUnstaged(scan, !excluded.contains(scan));
      }
    }
    computed.forEach(this::addComputed);
  }

  private void addUnstaged(Relation.Scan scan, boolean allowed) {
    List<Expr> filters = subject.facts.restrictions().of(scan);
    double rows = subject.estimates.rows(scan) * subject.estimates.selectivity(scan, filters);
    List<Column> columns = List.copyOf(subject.pruning.columns(scan));
    Table table = scan.table();
    Node node =
        new Node(table.name().toString(), rows, rows * subject.width(columns), columns, table);
    nodes.put(scan, node);
    Layout.DistStyle style = table.layout().distStyle();
    // A filter that cannot be copied would make the re-keyed copy larger than what a join moves.
    if (allowed
        && filters.isEmpty()
        && subject.isLarge(scan)
        && subject.isReplaceable(scan)
        && (style == Layout.DistStyle.KEY || style == Layout.DistStyle.EVEN)) {
      mayBeRekeyed.add(node);
    } else {
      node.key = table.layout().distKey();
    }
  }

  private void addComputed(ComputedStage stage) {
    ComputedStage.Candidate part = stage.candidate;
    if (part instanceof SharedQuery shared) {
      Node node =
          new Node(
              stage.name, part.rows(subject), part.bytes(subject), shared.columns(subject), null);
      node.staged = true;
      nodeOfQuery.put(stage, node);
      for (Relation.Use use : shared.uses()) {
        nodes.put(use, node);
        node.conditions.add(subject.facts.restrictions().proved(use));
      }
    } else if (part instanceof FilteringQuery query && !query.inExpression()) {
      addDerived(stage, query);
    } else if (part instanceof FilteringQuery) {
      stage.keys =
          part.rows(subject) <= FEW_ROWS
              ? new Keys(
                  Layout.DistStyle.ALL,
                  null,
                  List.of(),
                  "It is small, and is copied to every node.")
              : new Keys(Layout.DistStyle.EVEN, null, List.of(), "It is spread evenly.");
    } else if (part instanceof GroupedSubquery grouped) {
      stage.keys =
          new Keys(
              Layout.DistStyle.KEY,
              grouped.keyName(0),
              List.of(grouped.keyName(0)),
              "It is distributed and sorted on the key that it is grouped by and looked up by.");
    }
  }

  /** Its joins are traced to the operators that make its columns, which stand for the stage. */
  private void addDerived(ComputedStage stage, FilteringQuery query) {
    List<Column> columns = query.columns(subject);
    Node node = new Node(stage.name, query.rows(subject), query.bytes(subject), columns, null);
    node.staged = true;
    nodeOfQuery.put(stage, node);
    for (Column column : columns) {
      nodes.put(Objects.requireNonNull(subject.facts.origins().producer(column)), node);
    }
  }

  private void colocateAll(List<Edge> edges) {
    for (Edge edge : edges) {
      if (isWorthMoving(edge)) {
        colocate(edge);
      }
    }
    // A stage that cannot keep its table's key is spread anew in any case.
    for (Edge edge : edges) {
      Node larger = edge.larger().node();
      if (larger.staged
          && keptKey(larger) == null
          && edge.smaller().node().rows >= FEWEST_KEY_VALUES) {
        colocate(edge);
      }
    }
  }

  void choose() {
    List<Edge> edges = new KeyGraph(subject, nodes).edges;
    edges.sort((a, b) -> Double.compare(saving(b), saving(a)));
    Set<Node> free = Trees.identitySet();
    nodes.values().stream().filter(node -> node.key == null).forEach(free::add);
    colocateAll(edges);
    free.forEach(node -> node.copied = node.staged && isBetterCopied(node));
    // A join with a copy on every node is local whatever the key, which frees its other side.
    if (edges.removeIf(edge -> edge.larger().node().copied || edge.smaller().node().copied)) {
      free.forEach(node -> node.key = null);
      colocateAll(edges);
    }
    for (Relation.Scan scan : subject.scans) {
      rekeyIfChosen(scan);
    }
    for (TableStage stage : tables) {
      stage.keys = keys(node(stage.scan()));
    }
    nodeOfQuery.forEach((stage, node) -> stage.keys = keys(node));
  }

  private Node node(Relation relation) {
    return Objects.requireNonNull(nodes.get(relation));
  }

  /** What a local join saves. Among joins of about one size, staying in place wins. */
  private static double saving(Edge edge) {
    return edge.smaller().node().bytes * (comesOnIt(edge.larger()) ? 2 : 1);
  }

  private static boolean comesOnIt(End end) {
    return end.node().comesOn(end.column());
  }

  /** Moving the larger side has to beat broadcasting the smaller. */
  private static boolean isWorthMoving(Edge edge) {
    Node larger = edge.larger().node();
    Node smaller = edge.smaller().node();
    return comesOnIt(edge.larger())
        || smaller.bytes * Assumptions.NODES >= larger.bytes
        || (larger.staged && smaller.rows > Assumptions.LARGEST_COPIED_ROWS)
        // Both are written anyway, and this way the join is local however wrong the estimates are.
        || (larger.staged
            && smaller.staged
            && smaller.table != null
            && !isSurelySmall(smaller)
            && smaller.edges.size() == 1);
  }

  /** A few rows of a huge table are only an estimate. */
  private static boolean isSurelySmall(Node node) {
    Long tableRows = node.table == null ? null : node.table.statistics().rows();
    return tableRows != null
        && tableRows <= 4 * Assumptions.LARGEST_COPIED_ROWS
        && node.rows <= Assumptions.LARGEST_COPIED_ROWS;
  }

  private void colocate(Edge edge) {
    if (accepts(edge.larger()) && accepts(edge.smaller())) {
      assign(edge.larger(), edge.smaller());
      assign(edge.smaller(), edge.larger());
    }
  }

  private boolean accepts(End end) {
    Node node = end.node();
    if (node.key != null) {
      return node.key.equalsIgnoreCase(end.column());
    }
    boolean stays = mayBeRekeyed.contains(node) && comesOnIt(end);
    return stays
        || ((node.staged || mayBeRekeyed.contains(node)) && flaw(node, end.column()) == null);
  }

  private void assign(End end, End partner) {
    if (end.node().key == null) {
      end.node().key = end.column();
      end.node().reason =
          partner.node() == end.node()
              ? "so that its join with itself is local"
              : "as "
                  + partner.node().label
                  + " is"
                  + (partner.column().equals(end.column()) ? "" : " on " + partner.column())
                  + ", so that their join is local";
    }
  }

  /** Why the column would be a poor distribution key; null when it would not. */
  private @Nullable String flaw(Node node, String name) {
    Column column = Keys.named(name, node.columns);
    if (column == null || !KeyFilters.canBeKey(column.type())) {
      return "the stage has no such column of a type that a key can have";
    } else if (!node.conditions.isEmpty()
        && node.conditions.stream()
            .allMatch(condition -> KeyFilters.hasFewValues(condition, name))) {
      return "the filter leaves it only a few values";
    }
    Double skew = node.table == null ? null : node.table.statistics().skewRows();
    if (skew != null && skew >= SKEWED && node.comesOn(name)) {
      return "it is skewed (skew_rows " + Amounts.plain(skew) + ")";
    }
    boolean few =
        subject.estimates.knowsDistinctValues(column)
            ? subject.estimates.distinctValues(column) < FEWEST_KEY_VALUES
            : Keys.hasFewValues(column.type());
    return few ? "it has few distinct values" : null;
  }

  private @Nullable String keptKey(Node node) {
    String key = node.table == null ? null : node.table.layout().distKey();
    return key != null && flaw(node, key) == null ? key : null;
  }

  private void rekeyIfChosen(Relation.Scan scan) {
    Node node = node(scan);
    if (!mayBeRekeyed.contains(node)) {
      return;
    }
    if (node.key == null && node.edges.isEmpty()) {
      keyForGrouping(node, LARGE_GROUP_BY);
    }
    if (node.key != null && !node.comesOn(node.key)) {
      node.staged = true;
      tables.add(new TableStage(subject, names, List.of(Narrowing.none(scan)), List.of()));
    }
  }

  private void keyForGrouping(Node node, double fewestValues) {
    double most = fewestValues;
    for (String name : node.groupedBy) {
      Column column = Keys.named(name, node.columns);
      if (column == null || flaw(node, name) != null) {
        continue;
      }
      double values =
          subject.estimates.knowsDistinctValues(column)
              ? subject.estimates.distinctValues(column)
              : column.type().isInteger() ? FEWEST_KEY_VALUES : 0;
      values = node.comesOn(name) ? Double.MAX_VALUE : values;
      if (values >= most) {
        most = values;
        node.key = name;
        node.reason = "so that each group or window lies on one slice";
      }
    }
  }

  private Keys keys(Node node) {
    Layout.DistStyle style = Layout.DistStyle.KEY;
    String reason;
    if (node.copied) {
      style = Layout.DistStyle.ALL;
      node.key = null;
      reason = "It is small and is copied to every node once, where each join would broadcast it.";
    } else {
      if (node.key == null) {
        keyForGrouping(node, FEWEST_KEY_VALUES);
      }
      if (node.key == null) {
        node.key = keptKey(node);
        node.reason = "as its table is, so that no row moves while it is written";
      }
      style = node.key == null ? Layout.DistStyle.EVEN : style;
      reason =
          node.key == null
              ? "It is spread evenly, since no join or grouping offers a good key."
              : "It is distributed on " + node.key + ", " + node.reason + ".";
    }
    List<String> sortKeys = KeyFilters.sortKeysForFilters(node);
    if (!sortKeys.isEmpty()) {
      reason +=
          rejectedKey(node)
              + " It is sorted on "
              + String.join(", ", sortKeys)
              + " for the filters that remain.";
    } else if (node.key != null && !(node.edges.isEmpty() && node.groupedBy.isEmpty())) {
      sortKeys = List.of(node.key);
      reason +=
          rejectedKey(node)
              + " It is sorted on the same column, which allows a merge join or a sorted grouping.";
    } else {
      reason += rejectedKey(node);
    }
    return new Keys(style, node.key, sortKeys, reason);
  }

  private String rejectedKey(Node node) {
    String key = node.table == null ? null : node.table.layout().distKey();
    String flaw = key == null || Keys.named(key, node.columns) == null ? null : flaw(node, key);
    return flaw == null ? "" : " The table's key " + key + " is avoided because " + flaw + ".";
  }

  /** An ALL table on the kept side of an outer join would make one slice do the whole join. */
  private static boolean isBetterCopied(Node node) {
    int broadcasts = 0;
    for (Edge edge : node.edges) {
      Node larger = edge.larger().node();
      boolean copied =
          larger.table != null
              && !larger.staged
              && larger.table.layout().distStyle() == Layout.DistStyle.ALL;
      if (larger != node && !copied && !edge.isLocal()) {
        broadcasts += node.bytes * Assumptions.NODES < larger.bytes ? 1 : 0;
      }
    }
    boolean severalJoins =
        node.edges.stream().map(e -> e.own(node).column()).distinct().count() > 1;
    boolean sized = node.table == null || node.table.statistics().rows() != null;
    return (isSurelySmall(node) || (sized && node.rows <= FEW_ROWS))
        && !node.preserved
        && (broadcasts > 1 || (broadcasts == 1 && (severalJoins || node.key == null)));
  }
}
