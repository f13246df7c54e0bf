package dev.sqlwright.explain;

import java.util.ArrayList;
import java.util.List;

/** Markdown code spans, which keep the author's names and values apart from our words. */
public final class CodeSpans {
  private CodeSpans() {}

  /** {@code text} as one span on one line, whatever it holds. */
  public static String of(String text) {
    StringBuilder body = new StringBuilder(text.length());
    int longest = 0;
    int run = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      run = c == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
      body.append(Character.isISOControl(c) ? ' ' : c);
    }
    String fence = "`".repeat(longest + 1);
    String pad = longest > 0 ? " " : "";
    return fence + pad + (text.isEmpty() ? " " : body) + pad + fence;
  }

  /** The text without its span marks. */
  public static String plain(String marked) {
    return unmark(marked, new ArrayList<>());
  }

  /** What the spans hold, in order. */
  public static List<String> contents(String marked) {
    List<String> contents = new ArrayList<>();
    unmark(marked, contents);
    return contents;
  }

  private static String unmark(String marked, List<String> contents) {
    StringBuilder out = new StringBuilder(marked.length());
    int at = 0;
    for (int open = marked.indexOf('`'); open >= 0; open = marked.indexOf('`', at)) {
      int start = open;
      while (start < marked.length() && marked.charAt(start) == '`') {
        start++;
      }
      int close = marked.indexOf(marked.substring(open, start), start);
      int pad = start - open > 1 ? 1 : 0;
      if (close < start + 2 * pad) {
        break;
      }
      String content = marked.substring(start + pad, close - pad);
      contents.add(content);
      out.append(marked, at, open).append(content);
      at = close + start - open;
    }
    return out.append(marked, at, marked.length()).toString();
  }
}
