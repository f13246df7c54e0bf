package dev.sqlwright.bound;

/** Why a view's text cannot be written in place of its name. */
public enum ViewObstacle {
  POLICY(
      "it reads a table that has a row-level or masking policy, which would then apply to another user"),
  HIDDEN_POLICY(
      "the cluster may hide its row-level or masking policy from this user (if there is none, read the catalog with --no-policies)"),
  RENAMED("a table, column or function that it uses has been renamed since it was made"),
  NEW_COLUMNS("a table that it reads has gained columns since it was made"),
  OTHER_TABLE("a name in its text would now mean another table"),
  GUESSED_TABLE(
      "it names a table without its schema, and the catalog has none of that name on the search path (give --search-path)"),
  OTHER_FUNCTION(
      "it was made under another search path, where its functions and types may be others"),
  FIXED_CLOCK("a string such as 'now' in its text became a fixed time when it was made"),
  VOLATILE("each use of it can give other rows, and it is used more than once"),
  HIDDEN_BY_CTE("a CTE has the name of a table that it reads"),
  NESTED_WITH("its WITH clause cannot stand inside another");

  private final String reason;

  ViewObstacle(String reason) {
    this.reason = reason;
  }

  /** Completes "The view is read as it is, because". */
  public String reason() {
    return reason;
  }
}
