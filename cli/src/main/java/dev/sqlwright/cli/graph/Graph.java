package dev.sqlwright.cli.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where data flows, from node to node and from column to column. All text is unescaped. */
public final class Graph {
  /** An arrow in the direction of the data; {@code label} may be empty. */
  public record Edge(Node from, Node to, String label) {}

  /** The values of one column reach another. Columns are positions in {@link Node#columns}. */
  public record ColumnEdge(Node from, int fromColumn, Node to, int toColumn) {}

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<String, Edge> edges = new LinkedHashMap<>();
  private final List<ColumnEdge> columnEdges = new ArrayList<>();

  /** The node of this name, added if it is new. */
  public Node node(String name, Node.Kind kind) {
    return node(name, name, kind);
  }

  /** The node with this key, added if it is new. For graphs in which names repeat. */
  public Node node(String key, String name, Node.Kind kind) {
    Node node = nodes.get(key);
    if (node == null) {
      node = new Node(nodes.size(), name, kind);
      nodes.put(key, node);
    }
    return node;
  }

  public @Nullable Node find(String key) {
    return nodes.get(key);
  }

  public void edge(Node from, Node to) {
    edge(from, to, "");
  }

  /** Two nodes have at most one edge in each direction; the first label stays. */
  public void edge(Node from, Node to, String label) {
    edges.putIfAbsent(key(from, to), new Edge(from, to, label));
  }

  /** Adds to the words on an edge. */
  public void relabel(Edge edge, String more) {
    String label = edge.label().isEmpty() ? more : edge.label() + ", " + more;
    edges.put(key(edge.from(), edge.to()), new Edge(edge.from(), edge.to(), label));
  }

  private static String key(Node from, Node to) {
    return from.index() + ">" + to.index();
  }

  /** Adds the two columns too, if they are new. */
  public void columnEdge(Node from, String fromColumn, Node to, String toColumn) {
    columnEdges.add(new ColumnEdge(from, from.column(fromColumn), to, to.column(toColumn)));
  }

  /** In the order of {@link Node#index}. */
  public Collection<Node> nodes() {
    return nodes.values();
  }

  public Collection<Edge> edges() {
    return edges.values();
  }

  public List<ColumnEdge> columnEdges() {
    return columnEdges;
  }
}
