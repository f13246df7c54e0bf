package dev.sqlwright.warehouse.catalog;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.List;

/**
 * What a build did.
 *
 * @param written false when no database could be read, and the file was left as it was
 * @param errors one for each database that failed
 */
public record BuildSummary(
    String file,
    boolean written,
    List<Database> databases,
    List<String> warnings,
    List<Problem> errors)
    implements Result {

  /**
   * One database.
   *
   * @param kept of one that failed, the tables and views that remain from an earlier build
   */
  public record Database(
      String name,
      boolean failed,
      int tables,
      int views,
      int externalTables,
      int columns,
      int kept) {}
}
