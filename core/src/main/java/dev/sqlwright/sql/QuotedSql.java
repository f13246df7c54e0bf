package dev.sqlwright.sql;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;

/** Carries edits out of SQL that stands in a string: the query of an UNLOAD, a procedure's body. */
public final class QuotedSql {
  private QuotedSql() {}

  /** Where the span stands in {@code outer}, which is its own text or one that quotes it. */
  public static Span lift(Span span, Source outer) {
    Span at = span;
    while (at.source() != outer) {
      Span around = at.source().inParent(at);
      if (around.source() == at.source()) {
        throw new IllegalArgumentException("the span is not in " + outer);
      }
      at = around;
    }
    return at;
  }

  /**
   * The same edits in {@code outer}, escaped for each pair of single quotes around them. Refused if
   * one would close the dollar quotes around it.
   */
  public static Patch lift(Patch patch, Source outer, Dialect dialect) {
    List<Edit> edits = new ArrayList<>();
    for (Edit edit : patch.edits()) {
      Span span = lift(edit.span(), outer);
      String text = edit.text();
      for (Source inner = edit.span().source(); inner != outer; ) {
        Span content = inner.inParent(new Span(inner, 0, 0));
        text = escaped(text, content, dialect);
        inner = content.source();
      }
      edits.add(new Edit(span, text));
    }
    return new Patch(edits);
  }

  private static String escaped(String text, Span content, Dialect dialect) {
    String around = content.source().text();
    if (around.startsWith("$", content.start() - 1)) {
      String tag = around.substring(around.lastIndexOf('$', content.start() - 2), content.start());
      if (text.contains(tag)) {
        throw new Refusal("the new text holds the mark that ends the dollar quotes around it");
      }
    }
    if (!around.startsWith("'", content.start() - 1)) {
      return text;
    }
    boolean backslashes =
        dialect.has(Capability.BACKSLASH_ESCAPES)
            || around.regionMatches(true, content.start() - 2, "e", 0, 1);
    return (backslashes ? text.replace("\\", "\\\\") : text).replace("'", "''");
  }
}
