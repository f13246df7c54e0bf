package dev.sqlwright.explain;

import dev.sqlwright.api.explain.Step;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;

/** The SQL of each step, as its author wrote it. */
final class StepTexts {
  /** Each level of nesting repeats the text inside it; past this many copies, text is cut. */
  private static final int MAX_COPIES = 20;

  private static final int CUT_LENGTH = 300;

  private final BoundStatement statement;
  private long allowance;

  StepTexts(BoundStatement statement) {
    this.statement = statement;
    this.allowance = (long) MAX_COPIES * (statement.span().end() - statement.span().start());
  }

  /** The statement without the WITH clause that it starts with, since the CTEs are steps. */
  Span mainPart() {
    Span whole = statement.span();
    String text = whole.source().text();
    Query query = statement.query();
    int start = whole.start();
    if (query == null || !text.regionMatches(true, start, "with", 0, "with".length())) {
      return whole;
    }
    int bodyStart = bodyStart(query);
    for (Definition definition : statement.definitions()) {
      if (whole.contains(definition.span()) && definition.span().end() <= bodyStart) {
        start = Math.max(start, definition.span().end());
      }
    }
    while (start < whole.end() && Character.isWhitespace(text.charAt(start))) {
      start++;
    }
    return new Span(whole.source(), start, whole.end());
  }

  /** A place in the query's first SELECT that comes before any subquery of its own. */
  private static int bodyStart(Query query) {
    int start = query.span().end();
    Relation at = query.root();
    for (; !(at instanceof Relation.Derived) && !at.inputs().isEmpty(); at = at.inputs().get(0)) {
      if (at instanceof Relation.Project project && !project.list().items().isEmpty()) {
        start = Math.min(start, project.list().items().get(0).span().start());
      }
    }
    return Math.min(start, at.span().start());
  }

  String of(Span span, Step.Kind kind) {
    Source file = span.source().written();
    int start = span.source().writtenOffset(span.start());
    int end = Math.max(start, span.source().writtenOffset(span.end()));
    boolean repeats = kind != Step.Kind.VIEW && kind != Step.Kind.RESULT;
    allowance -= repeats ? end - start : 0;
    if (repeats && allowance < 0 && end - start > CUT_LENGTH) {
      return file.text().substring(start, start + CUT_LENGTH) + " ...";
    }
    return dedented(file.text(), start, end);
  }

  /** Gives the first line its indent back, then removes the indent that all lines share. */
  private static String dedented(String text, int start, int end) {
    int from = start;
    while (from > 0 && (text.charAt(from - 1) == ' ' || text.charAt(from - 1) == '\t')) {
      from--;
    }
    boolean startsLine = from == 0 || text.charAt(from - 1) == '\n';
    return text.substring(startsLine ? from : start, end).stripIndent();
  }
}
