package dev.sqlwright.api.explain;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each statement does, in the order written. */
public record Explanation(List<Statement> statements, List<Problem> errors) implements Result {
  /**
   * One statement.
   *
   * @param summary one sentence, with names in Markdown code spans
   * @param tables the tables that it reads
   * @param steps each after those it reads; empty when the statement moves no data
   * @param warnings names that the catalog does not have, or has twice
   */
  public record Statement(
      String file,
      int line,
      String verb,
      String summary,
      List<Table> tables,
      List<Step> steps,
      List<Problem> warnings) {

    /** The statement's verb for its last step. An earlier write may be of another kind. */
    public String verbOf(Step step) {
      return step.id().equals(steps.get(steps.size() - 1).id()) ? verb : "write";
    }
  }

  /**
   * A table that a statement reads.
   *
   * @param columns those that the statement certainly uses
   * @param rows from the catalog
   */
  public record Table(String id, String name, List<String> columns, @Nullable Long rows) {}
}
