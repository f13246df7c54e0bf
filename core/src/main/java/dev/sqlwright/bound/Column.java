package dev.sqlwright.bound;

import dev.sqlwright.catalog.SqlType;

/**
 * One column of one relation. It is its own identity: the two sides of a self-join share none, and
 * the name is only a label.
 */
public final class Column {
  private static final String REST = "*";

  private final int id;
  private final String name;
  private final SqlType type;
  private final boolean rest;

  public Column(int id, String name, SqlType type) {
    this(id, name, type, false);
  }

  private Column(int id, String name, SqlType type, boolean rest) {
    this.id = id;
    this.name = name;
    this.type = type;
    this.rest = rest;
  }

  /** Stands for all the columns of a {@code *} that the catalog cannot expand. */
  public static Column rest(int id) {
    return new Column(id, REST, SqlType.UNKNOWN, true);
  }

  /** Unique within a statement, and dense from 0, so that facts can be kept in arrays. */
  public int id() {
    return id;
  }

  public String name() {
    return name;
  }

  public SqlType type() {
    return type;
  }

  public boolean isRest() {
    return rest;
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  // Hashing by id keeps the order of sets and maps, and so our output, the same on every run.
  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return name + "#" + id;
  }
}
