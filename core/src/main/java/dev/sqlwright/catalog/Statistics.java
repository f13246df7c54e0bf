package dev.sqlwright.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A table's size and health, as SVV_TABLE_INFO gives them. Null means unknown.
 *
 * @param statsOff how stale the planner's statistics are, from 0 to 100
 * @param unsorted the percentage of rows outside the sorted region
 * @param skewRows rows on the fullest slice over rows on the emptiest
 */
public record Statistics(
    @Nullable Long rows,
    @Nullable Double sizeMb,
    @Nullable Double statsOff,
    @Nullable Double unsorted,
    @Nullable Double skewRows,
    @Nullable Double skewSortKey) {

  public static final Statistics UNKNOWN = new Statistics(null, null, null, null, null, null);

  /** These figures, with those that {@code later} knows in their place. */
  Statistics with(Statistics later) {
    return new Statistics(
        later.rows == null ? rows : later.rows,
        later.sizeMb == null ? sizeMb : later.sizeMb,
        later.statsOff == null ? statsOff : later.statsOff,
        later.unsorted == null ? unsorted : later.unsorted,
        later.skewRows == null ? skewRows : later.skewRows,
        later.skewSortKey == null ? skewSortKey : later.skewSortKey);
  }
}
