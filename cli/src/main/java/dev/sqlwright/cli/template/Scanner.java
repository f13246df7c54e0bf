package dev.sqlwright.cli.template;

import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Cuts a template into marks. Plain SQL has braces too, in array literals, JSON and LIKE patterns,
 * so it follows SQL's strings and comments and leaves such braces as text.
 */
final class Scanner {
  private static final Set<String> TAGS_IN_STRINGS =
      Set.of(
          "if", "elif", "else", "endif", "for", "endfor", "set", "endset", "do", "raw", "endmacro");

  /** Within an SQL string, a mark closes this soon or is not one. It keeps scanning linear. */
  private static final int LONGEST_QUOTED_MARK = 2_000;

  private enum Context {
    CODE,
    STRING,
    LINE_COMMENT,
    BLOCK_COMMENT
  }

  private final Source source;
  private final String text;
  private final List<Mark> marks = new ArrayList<>();
  private Context context = Context.CODE;
  private int textStart;
  private int noCommentEndFrom = Integer.MAX_VALUE;

  private Scanner(Source source) {
    this.source = source;
    this.text = source.text();
  }

  static List<Mark> scan(Source source) {
    Scanner scanner = new Scanner(source);
    int at = 0;
    while (at < scanner.text.length()) {
      at = scanner.text.charAt(at) == '{' ? scanner.brace(at) : scanner.sql(at);
    }
    scanner.endText(at, false);
    return scanner.marks;
  }

  private int sql(int at) {
    char c = text.charAt(at);
    if (context == Context.CODE && (c == '-' || c == '/')) {
      context =
          text.startsWith("--", at)
              ? Context.LINE_COMMENT
              : text.startsWith("/*", at) ? Context.BLOCK_COMMENT : context;
    } else if (c == '\'' && (context == Context.CODE || context == Context.STRING)) {
      context = context == Context.CODE ? Context.STRING : Context.CODE;
    } else if ((context == Context.LINE_COMMENT && (c == '\n' || c == '\r'))
        || (context == Context.BLOCK_COMMENT && text.startsWith("*/", at))) {
      context = Context.CODE;
    }
    return at + 1;
  }

  private int brace(int at) {
    if (text.startsWith("{#", at) && (context != Context.STRING || text.startsWith("{# ", at))) {
      return comment(at, "#}");
    }
    if (text.startsWith("{{/*", at) || text.startsWith("{{- /*", at)) {
      return comment(at, text.startsWith("*/}}", text.indexOf("*/", at)) ? "*/}}" : "-}}");
    }
    boolean tag = text.startsWith("{%", at);
    if (!tag && (!text.startsWith("{{", at) || text.startsWith("{{{", at))) {
      return at + 1;
    }
    int close = closing(at + 2, tag);
    if (close < 0) {
      return at + 1;
    }
    boolean trimBefore = text.charAt(at + 2) == '-' && !Character.isDigit(text.charAt(at + 3));
    boolean trimAfter = text.charAt(close - 1) == '-' && close > at + 3;
    int from = trimBefore || text.charAt(at + 2) == '+' ? at + 3 : at + 2;
    int to = trimAfter || text.charAt(close - 1) == '+' ? close - 1 : close;
    String content = text.substring(from, Math.max(from, to)).strip();
    Mark mark =
        new Mark(
            tag ? Mark.Kind.TAG : Mark.Kind.EXPRESSION,
            new Span(source, at, close + 2),
            content,
            context != Context.CODE);
    if (context == Context.STRING && isData(mark)) {
      return at + 1;
    }
    endText(at, trimBefore);
    startText(close + 2, trimAfter);
    if (tag && content.equals("raw")) {
      return raw(mark);
    }
    marks.add(mark);
    if (tag && (content.equals("endmacro") || content.equals("endset"))) {
      // A fragment may leave a quote open, and that says nothing about the text after it.
      context = Context.CODE;
    }
    return textStart;
  }

  /**
   * As in <code>LIKE '{%id%}'</code>, and the arrays <code>'{{1}}'</code> and <code>'{{"a"}}'
   * </code>.
   */
  private boolean isData(Mark mark) {
    if (mark.kind() == Mark.Kind.TAG) {
      return !TAGS_IN_STRINGS.contains(mark.keyword());
    }
    char first = text.charAt(mark.span().start() + 2);
    return mark.content().isEmpty()
        || first == '"'
        || first == '\''
        || Character.isDigit(first)
        || mark.content().equalsIgnoreCase("null")
        || mark.content().startsWith("-");
  }

  private int comment(int at, String closing) {
    int end = at < noCommentEndFrom ? text.indexOf(closing, at + 2) : -1;
    if (end < 0) {
      noCommentEndFrom = at;
      return at + 1;
    }
    endText(at, text.charAt(at + 2) == '-');
    startText(end + closing.length(), text.charAt(end) == '-' || text.charAt(end - 1) == '-');
    return textStart;
  }

  private int raw(Mark opening) {
    for (int at = text.indexOf("{%", textStart); at >= 0; at = text.indexOf("{%", at + 2)) {
      int close = text.indexOf("%}", at + 2);
      if (close > 0
          && close - at < 40
          && text.substring(at + 2, close).replace('-', ' ').strip().equals("endraw")) {
        endText(at, false);
        startText(close + 2, false);
        return textStart;
      }
    }
    throw new TemplateError(opening.span(), "this raw has no endraw");
  }

  /** Where the mark's two closing characters start, or -1 if this is no mark. */
  private int closing(int from, boolean tag) {
    int limit =
        context == Context.CODE
            ? text.length()
            : Math.min(text.length(), from + LONGEST_QUOTED_MARK);
    int depth = 0;
    char quote = 0;
    for (int at = from; at < limit; at++) {
      char c = text.charAt(at);
      if (quote != 0) {
        at += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (tag ? text.startsWith("%}", at) : depth == 0 && text.startsWith("}}", at)) {
        return at;
      } else if (c == '{') {
        depth++;
      } else if (c == '}' && --depth < 0) {
        return -1;
      }
    }
    if (context == Context.CODE) {
      throw new TemplateError(
          new Span(source, from - 2, from), "this template mark is never closed");
    }
    return -1;
  }

  private void endText(int at, boolean trim) {
    int end = at;
    while (trim && end > textStart && Character.isWhitespace(text.charAt(end - 1))) {
      end--;
    }
    if (end > textStart) {
      marks.add(new Mark(Mark.Kind.TEXT, new Span(source, textStart, end), "", false));
    }
  }

  private void startText(int at, boolean trim) {
    textStart = at;
    while (trim && textStart < text.length() && Character.isWhitespace(text.charAt(textStart))) {
      sql(textStart++);
    }
  }
}
