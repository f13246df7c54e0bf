package dev.sqlwright.config;

import dev.sqlwright.catalog.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One partition column of a table. A table with several has one of these for each.
 *
 * @param pattern how a date is spelled when it is held as text or a number, such as {@code
 *     YYYYMMDD}
 * @param maxDays the most days that one scan may read
 */
public record Partition(
    TableName table, String column, @Nullable String pattern, @Nullable Integer maxDays) {

  /** A partition column of {@code table}, a name whose parts are separated by dots. */
  public static Partition of(String table, String column) {
    return new Partition(TableName.parse(table), column, null, null);
  }

  public Partition withPattern(String changed) {
    return new Partition(table, column, changed, maxDays);
  }

  public Partition withMaxDays(int changed) {
    return new Partition(table, column, pattern, changed);
  }
}
