package dev.sqlwright.text;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * Replacements in the authors' texts. They may nest: one that covers others hides them, except when
 * a span inside it is rendered on its own.
 */
public final class Edits {
  private record Edit(int end, String text) {}

  private final IdentityHashMap<Source, TreeMap<Integer, List<Edit>>> bySource =
      new IdentityHashMap<>();

  /** Of two replacements of one span, the later wins. An empty span inserts. */
  public void replace(Span span, String text) {
    bySource
        .computeIfAbsent(span.source(), source -> new TreeMap<>())
        .computeIfAbsent(span.start(), start -> new ArrayList<>(1))
        .add(new Edit(span.end(), text));
  }

  /** The span's text with the edits that lie within it. */
  public String render(Span span) {
    TreeMap<Integer, List<Edit>> edits = bySource.get(span.source());
    if (edits == null) {
      return span.text();
    }
    String text = span.source().text();
    StringBuilder out = new StringBuilder();
    int at = span.start();
    for (Map.Entry<Integer, List<Edit>> next = edits.ceilingEntry(at);
        next != null && next.getKey() < span.end();
        next = edits.ceilingEntry(Math.max(at, next.getKey() + 1))) {
      int start = next.getKey();
      out.append(text, at, start);
      at = start;
      Edit widest = null;
      for (Edit edit : next.getValue()) {
        if (edit.end() == start) {
          out.append(edit.text());
        } else if (edit.end() <= span.end() && (widest == null || edit.end() >= widest.end())) {
          widest = edit;
        }
      }
      if (widest != null) {
        out.append(widest.text());
        at = widest.end();
      }
    }
    return out.append(text, at, span.end()).toString();
  }

  /**
   * Takes items out of a comma-separated list, each with one comma. At least one item must stay.
   */
  public void removeFromList(List<Span> items, IntPredicate removed) {
    int lastKept = items.size() - 1;
    while (removed.test(lastKept)) {
      lastKept--;
    }
    Source source = items.get(0).source();
    for (int i = 0; i < lastKept; i++) {
      if (removed.test(i)) {
        replace(new Span(source, items.get(i).start(), items.get(i + 1).start()), "");
      }
    }
    if (lastKept < items.size() - 1) {
      replace(new Span(source, items.get(lastKept).end(), items.get(items.size() - 1).end()), "");
    }
  }
}
