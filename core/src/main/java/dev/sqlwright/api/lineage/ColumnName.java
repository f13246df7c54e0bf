package dev.sqlwright.api.lineage;

import org.jspecify.annotations.Nullable;

/** A column of a table. It prints, and appears in JSON, as {@code table.column}. */
public final class ColumnName implements Comparable<ColumnName> {
  private final String table;
  private final String column;
  private final String text;

  public ColumnName(String table, String column) {
    this.table = table;
    this.column = column;
    this.text = table + "." + column;
  }

  public String table() {
    return table;
  }

  /** {@code *} stands for the columns of a table that nothing lists. */
  public String column() {
    return column;
  }

  @Override
  public int compareTo(ColumnName other) {
    int order = text.compareTo(other.text);
    return order != 0 ? order : table.compareTo(other.table);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnName name && text.equals(name.text) && table.equals(name.table);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
