package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.text.Span;
import java.util.List;

/** A stage that holds the result of a part of the query. Planning fills it in. */
final class ComputedStage {
  final Candidate candidate;
  final String name;
  Keys keys = Keys.NONE;

  ComputedStage(Candidate candidate, Names names) {
    this.candidate = candidate;
    name = names.stage(candidate.label());
  }

  /** A part of the query that can be computed ahead with the same result. */
  sealed interface Candidate permits SharedQuery, GroupedSubquery, FilteringQuery {
    /** The top of the part; it identifies the candidate. */
    Relation root();

    /** The part's text. */
    Span span();

    /** What to name the stage after. */
    String label();

    /** Whether it reads a table that is large enough to stage. */
    boolean large();

    /** Whether it is worth a stage only when a filter reads it. */
    boolean onDemand();

    /** The part of its rows that the filters around it leave. */
    default double share(Subject subject) {
      return 1;
    }

    /** The columns of the query that the stage stores. */
    List<Column> columns(Subject subject);

    default double rows(Subject subject) {
      return Math.max(1, subject.estimates.rows(root()) * share(subject));
    }

    default double bytes(Subject subject) {
      return rows(subject) * subject.width(columns(subject));
    }
  }
}
