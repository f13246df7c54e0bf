package dev.sqlwright.catalog;

import java.util.List;

/** Tables and views by name. Implementations are safe to share between threads. */
public interface Catalog {
  Catalog EMPTY = written -> new Lookup.Missing();

  /** The table that a query means by {@code written}. */
  Lookup find(TableName written);

  sealed interface Lookup {
    record Found(Table table) implements Lookup {}

    record Ambiguous(List<TableName> candidates) implements Lookup {}

    record Missing() implements Lookup {}
  }
}
