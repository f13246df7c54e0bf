package dev.sqlwright.explain;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of a window function that no rewrite needs, and so the tree holds only as text. */
record WindowCall(Relation.Window.Call call) {
  private static final Pattern DISTINCT = Pattern.compile("(?i)[^(]*\\(\\s*distinct\\b");
  private static final Pattern IGNORE_NULLS = Pattern.compile("(?i)\\bignore\\s+nulls\\b");
  private static final Pattern FILTER = Pattern.compile("(?i)\\)\\s*filter\\s*\\(");

  boolean distinct() {
    return DISTINCT.matcher(call.span().text()).lookingAt();
  }

  boolean ignoresNulls() {
    return IGNORE_NULLS.matcher(call.span().text()).find();
  }

  @Nullable Expr filter() {
    List<Expr> all = call.arguments();
    if (all.isEmpty()) {
      return null;
    }
    Expr last = all.get(all.size() - 1);
    Span whole = call.span();
    boolean filtered =
        whole.contains(last.span())
            && FILTER
                .matcher(whole.source().text())
                .region(whole.start(), last.span().start())
                .find();
    return filtered ? last : null;
  }

  List<Expr> arguments() {
    return call.arguments().subList(0, call.arguments().size() - (filter() == null ? 0 : 1));
  }

  /** In lower case, on one line and without comments; empty when there is none. */
  String frame() {
    Span frame = call.frame();
    return frame == null ? "" : Words.withoutComments(frame.text()).toLowerCase(Locale.ROOT);
  }
}
