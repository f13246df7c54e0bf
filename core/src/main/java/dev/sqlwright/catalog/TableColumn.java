package dev.sqlwright.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog declares it.
 *
 * @param notNull false also when it is unknown
 * @param distinctValues as PostgreSQL's n_distinct: a count, or if negative a share of the rows
 */
public record TableColumn(
    String name,
    SqlType type,
    boolean notNull,
    @Nullable Double distinctValues,
    @Nullable ValueStatistics values,
    @Nullable String encoding) {

  public TableColumn(String name, SqlType type, boolean notNull, @Nullable Double distinctValues) {
    this(name, type, notNull, distinctValues, null, null);
  }

  public TableColumn(String name, SqlType type) {
    this(name, type, false, null);
  }
}
