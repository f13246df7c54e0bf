package dev.sqlwright.catalog;

import dev.sqlwright.text.Source;
import java.util.Collection;
import java.util.List;

/**
 * One layer of a catalog: a file, a table repository or a cluster. It is asked only about the names
 * that queries use, by one thread at a time.
 */
public interface TableSource {
  /** The last part of every name, in lower case. */
  Collection<String> tableNames();

  /** The names whose last part, in lower case, is {@code table}. */
  List<TableName> named(String table);

  /** What it knows of one of the names that {@link #named} gave. The caller does not change it. */
  TableDraft load(TableName name);

  /**
   * Tells it of SQL that is about to be bound. Several threads may call this at once.
   *
   * @return the last parts, in lower case, of the names that it now knows better
   */
  default Collection<String> expect(Source sql) {
    return List.of();
  }
}
