package dev.sqlwright.cli.template;

import java.util.ArrayList;
import java.util.List;

/** Matches opening marks with closing ones. Subclasses know the two template languages. */
abstract class BlockParser {
  private static final int MAX_NESTING = 200;

  /** The nodes of a body, and the mark that ended it. */
  record Body(List<Node> nodes, Mark end) {}

  private final List<Mark> marks;
  private int next;
  private int nesting;

  BlockParser(List<Mark> marks) {
    this.marks = marks;
  }

  /** Whether the mark is a statement, and so can end a body. */
  abstract boolean isStatement(Mark mark);

  /** The node that starts at a mark other than text. */
  abstract Node node(Mark mark);

  final List<Node> parse() {
    List<Node> nodes = new ArrayList<>();
    while (next < marks.size()) {
      nodes.add(textOrNode(marks.get(next++)));
    }
    return nodes;
  }

  /** Reads up to one of {@code ends}, of which the last closes the block. */
  final Body body(Mark opening, String... ends) {
    if (++nesting > MAX_NESTING) {
      throw new TemplateError(
          opening.span(), "blocks nest deeper than the limit of " + MAX_NESTING);
    }
    List<Node> nodes = new ArrayList<>();
    while (next < marks.size()) {
      Mark mark = marks.get(next++);
      if (isStatement(mark) && List.of(ends).contains(mark.keyword())) {
        nesting--;
        return new Body(nodes, mark);
      }
      nodes.add(textOrNode(mark));
    }
    throw new TemplateError(
        opening.span(), "this " + opening.keyword() + " has no " + ends[ends.length - 1]);
  }

  private Node textOrNode(Mark mark) {
    return mark.kind() == Mark.Kind.TEXT ? new Node.Text(mark.span()) : node(mark);
  }

  /**
   * Splits at each {@code separator} that is outside quotes and brackets; a space matches any white
   * space.
   */
  static List<String> split(String text, String separator) {
    List<String> parts = new ArrayList<>();
    String flat = text.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ');
    int depth = 0;
    int start = 0;
    char quote = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote != 0) {
        at += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if ("([{".indexOf(c) >= 0) {
        depth++;
      } else if (")]}".indexOf(c) >= 0) {
        depth--;
      } else if (depth == 0 && at >= start && flat.startsWith(separator, at)) {
        parts.add(text.substring(start, at).strip());
        start = at + separator.length();
      }
    }
    parts.add(text.substring(start).strip());
    parts.removeIf(String::isEmpty);
    return parts;
  }
}
