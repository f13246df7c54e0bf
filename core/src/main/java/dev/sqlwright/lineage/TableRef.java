package dev.sqlwright.lineage;

import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table as one file names it. Which {@link TableNode} it is, only all files together tell. */
final class TableRef {
  final TableName name;
  final String key;
  final boolean temporary;

  /** Whether its engine folds names to upper case, so that they are shown in lower case. */
  final boolean lowerCase;

  /** What is known of it when it is first met. */
  final Table table;

  @Nullable TableNode node;

  TableRef(TableName name, boolean temporary, Table table, boolean lowerCase) {
    this.name = name;
    this.key = Names.key(name);
    this.lowerCase = lowerCase;
    this.temporary = temporary;
    this.table = table;
  }

  TableNode node() {
    return Objects.requireNonNull(node);
  }
}
