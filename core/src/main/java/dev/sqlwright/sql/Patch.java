package dev.sqlwright.sql;

import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Edits to one text that are made together or not at all. */
public record Patch(List<Edit> edits) {
  public static final Patch EMPTY = new Patch(List.of());

  /** Insertions at one place keep their order. Edits that overlap are a fault of their author. */
  public Patch {
    List<Edit> sorted = new ArrayList<>(edits);
    sorted.sort(
        (a, b) ->
            a.span().start() != b.span().start()
                ? a.span().start() - b.span().start()
                : a.span().end() - b.span().end());
    for (int i = 1; i < sorted.size(); i++) {
      Span before = sorted.get(i - 1).span();
      Span after = sorted.get(i).span();
      if (before.source() != after.source() || before.end() > after.start()) {
        throw new IllegalArgumentException("edits overlap at " + after.excerpt(40));
      }
    }
    edits = List.copyOf(sorted);
  }

  public static Patch replacing(Span span, String text) {
    return new Patch(List.of(new Edit(span, text)));
  }

  /** Takes items out of a comma-separated list, each with one comma. At least one must stay. */
  public static Patch removing(List<Span> items, IntPredicate removed) {
    int last = items.size() - 1;
    int lastKept = last;
    while (removed.test(lastKept)) {
      lastKept--;
    }
    Source source = items.get(0).source();
    List<Edit> edits = new ArrayList<>();
    for (int i = 0; i < lastKept; i++) {
      if (removed.test(i)) {
        edits.add(new Edit(new Span(source, items.get(i).start(), items.get(i + 1).start()), ""));
      }
    }
    if (lastKept < last) {
      edits.add(new Edit(new Span(source, items.get(lastKept).end(), items.get(last).end()), ""));
    }
    return new Patch(edits);
  }

  public Patch and(Patch other) {
    List<Edit> both = new ArrayList<>(edits);
    both.addAll(other.edits);
    return new Patch(both);
  }

  /** The text of {@code whole}, which holds every edit, with the edits made. */
  public String applyTo(Span whole) {
    return apply(whole, new int[2 * edits.size()]);
  }

  /**
   * A patched text.
   *
   * @param source reports each position where it came from
   * @param written where the edits' texts stand in it
   */
  public record Applied(Source source, List<Span> written) {}

  public Applied applyTo(Source source) {
    int[] places = new int[2 * edits.size()];
    String text = apply(new Span(source, 0, source.text().length()), places);
    Source patched = source.derive(text, offset -> offsetBefore(offset, places));
    List<Span> written = new ArrayList<>(edits.size());
    for (int i = 0; i < places.length; i += 2) {
      written.add(new Span(patched, places[i], places[i + 1]));
    }
    return new Applied(patched, written);
  }

  private String apply(Span whole, int[] places) {
    String text = whole.source().text();
    StringBuilder out = new StringBuilder();
    int at = whole.start();
    for (int i = 0; i < edits.size(); i++) {
      Edit edit = edits.get(i);
      append(out, text.substring(at, edit.span().start()));
      places[2 * i] = out.length();
      append(out, edit.text());
      places[2 * i + 1] = out.length();
      at = edit.span().end();
    }
    append(out, text.substring(at, whole.end()));
    return out.toString();
  }

  private int offsetBefore(int offset, int[] places) {
    for (int i = edits.size() - 1; i >= 0; i--) {
      Span replaced = edits.get(i).span();
      if (offset >= places[2 * i + 1]) {
        return Math.min(
            replaced.end() + offset - places[2 * i + 1], replaced.source().text().length());
      } else if (offset >= places[2 * i]) {
        return replaced.start();
      }
    }
    return offset;
  }

  /** Never glues two tokens into one, nor two minus signs into a comment. */
  private static void append(StringBuilder out, String piece) {
    if (!out.isEmpty() && !piece.isEmpty()) {
      char last = out.charAt(out.length() - 1);
      char first = piece.charAt(0);
      if ((continuesWord(last) && continuesWord(first)) || (last == '-' && first == '-')) {
        out.append(' ');
      }
    }
    out.append(piece);
  }

  private static boolean continuesWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '"' || c == '#' || c > 127;
  }
}
