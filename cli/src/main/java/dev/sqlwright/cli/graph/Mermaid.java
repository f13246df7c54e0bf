package dev.sqlwright.cli.graph;

import org.jspecify.annotations.Nullable;

/**
 * A graph as a Mermaid flowchart.
 *
 * @param text ends with a line break
 * @param warning for the user when Mermaid will refuse to draw this much; otherwise null
 */
public record Mermaid(String text, @Nullable String warning) {
  private static final int MAX_EDGES = 500;
  private static final int MAX_CHARACTERS = 50_000;
  private static final String DIRECTION = "direction";

  public static Mermaid of(Graph graph) {
    StringBuilder out = new StringBuilder("flowchart LR\n");
    for (Node node : graph.nodes()) {
      appendNode(node, out);
    }
    for (Graph.Edge edge : graph.edges()) {
      out.append("  n").append(edge.from().index()).append(" -->");
      if (!edge.label().isEmpty()) {
        out.append("|\"").append(escape(edge.label())).append("\"|");
      }
      out.append(" n").append(edge.to().index()).append('\n');
    }
    appendClass(graph, Node.Kind.INTERMEDIATE, "intermediate", "stroke-dasharray:4 3", out);
    appendClass(graph, Node.Kind.TERMINAL, "terminal", "stroke-width:3px", out);
    return new Mermaid(out.toString(), warning(graph.edges().size(), out.length()));
  }

  private static void appendNode(Node node, StringBuilder out) {
    boolean table = node.kind().isTable();
    boolean result = node.kind() == Node.Kind.RESULT;
    out.append("  n").append(node.index()).append(table ? "[(" : result ? "([" : "[");
    out.append('"').append(escape(node.name()));
    if (!node.caption().isEmpty()) {
      out.append("<br>").append(escape(node.caption()));
    }
    out.append('"').append(table ? ")]" : result ? "])" : "]").append('\n');
  }

  private static void appendClass(
      Graph graph, Node.Kind kind, String name, String style, StringBuilder out) {
    StringBuilder members = new StringBuilder();
    for (Node node : graph.nodes()) {
      if (node.kind() == kind) {
        members.append(members.isEmpty() ? "n" : ",n").append(node.index());
      }
    }
    if (!members.isEmpty()) {
      out.append("  classDef ").append(name).append(' ').append(style).append('\n');
      out.append("  class ").append(members).append(' ').append(name).append('\n');
    }
  }

  private static @Nullable String warning(int edges, int characters) {
    if (edges > MAX_EDGES) {
      return tooLarge(edges + " edges", MAX_EDGES);
    }
    return characters > MAX_CHARACTERS
        ? tooLarge(characters + " characters", MAX_CHARACTERS)
        : null;
  }

  private static String tooLarge(String size, int limit) {
    return "the diagram has " + size + " and Mermaid draws at most " + limit + "; use --html";
  }

  /** Writes as a character code whatever Mermaid, or its Markdown and HTML, could act on. */
  private static String escape(String label) {
    if (label.isBlank()) {
      return "#160;";
    }
    StringBuilder out = new StringBuilder(label.length());
    for (int at = 0; at < label.length(); ) {
      int point = label.codePointAt(at);
      if (Character.isLetterOrDigit(point) || isHarmless(label, at)) {
        out.appendCodePoint(point);
      } else {
        out.append('#').append(Character.isISOControl(point) ? (int) ' ' : point).append(';');
      }
      at += Character.charCount(point);
    }
    return out.toString();
  }

  private static boolean isHarmless(String label, int at) {
    return switch (label.charAt(at)) {
      case ',', '(', ')' -> true;
      // At the edge of a word these make emphasis or a list.
      case '_', '.', '-' -> isInWord(label, at - 1) && isInWord(label, at + 1);
      // Even in quotes, "direction TB" makes Mermaid drop the line.
      case ' ' -> at > 0 && !label.startsWith(DIRECTION, at - DIRECTION.length());
      default -> false;
    };
  }

  private static boolean isInWord(String label, int at) {
    return at >= 0 && at < label.length() && Character.isLetterOrDigit(label.charAt(at));
  }
}
