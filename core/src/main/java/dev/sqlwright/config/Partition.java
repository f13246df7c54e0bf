package dev.sqlwright.config;

import dev.sqlwright.catalog.TableName;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One partition column of a table. A table with several has one of these for each.
 *
 * @param pattern how a date is spelled when it is held as text or a number, such as {@code
 *     YYYYMMDD}
 * @param maxDays the most days that one scan may read
 */
public record Partition(
    TableName table,
    String column,
    @Nullable String pattern,
    @Nullable Integer maxDays,
    Extent extent) {

  /** The days that the table holds, as far as they are declared. Scan cost uses them. */
  public record Extent(
      @Nullable LocalDate firstDay, @Nullable LocalDate lastDay, @Nullable Integer retentionDays) {
    public static final Extent UNKNOWN = new Extent(null, null, null);
  }

  public Partition(
      TableName table, String column, @Nullable String pattern, @Nullable Integer maxDays) {
    this(table, column, pattern, maxDays, Extent.UNKNOWN);
  }

  /** A partition column of {@code table}, a name whose parts are separated by dots. */
  public static Partition of(String table, String column) {
    return new Partition(TableName.parse(table), column, null, null);
  }

  public Partition withPattern(String changed) {
    return new Partition(table, column, changed, maxDays, extent);
  }

  public Partition withMaxDays(int changed) {
    return new Partition(table, column, pattern, changed, extent);
  }

  public Partition withExtent(Extent changed) {
    return new Partition(table, column, pattern, maxDays, changed);
  }
}
