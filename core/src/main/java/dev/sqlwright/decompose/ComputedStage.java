package dev.sqlwright.decompose;

import dev.sqlwright.bound.Relation;
import dev.sqlwright.text.Span;

/** A stage that holds the result of a part of the query. Planning fills it in. */
final class ComputedStage {
  final Candidate candidate;
  final String name;
  Keys keys = Keys.NONE;

  ComputedStage(Candidate candidate, String name) {
    this.candidate = candidate;
    this.name = name;
  }

  /** A part of the query that can be computed ahead with the same result. */
  sealed interface Candidate permits SharedQuery, GroupedSubquery {
    /** The top of the part; it identifies the candidate. */
    Relation root();

    /** The part's text. */
    Span span();

    /** What to name the stage after. */
    String label();

    /** Whether it reads a table that is large enough to stage. */
    boolean large();

    double rows(Subject subject);

    double bytes(Subject subject);
  }
}
