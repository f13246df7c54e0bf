package dev.sqlwright.history;

import dev.sqlwright.catalog.TableName;
import java.util.List;

/** The table that the user asked about, as far as they qualified it. */
final class WantedTable {
  private final List<TableName> readings;

  WantedTable(String typed) {
    // A quote in the value may delimit a name, or be part of one.
    readings = List.of(TableName.parse(typed), TableName.of(typed.split("\\.", -1)));
  }

  boolean matches(TableName name) {
    return readings.stream().anyMatch(name::matches);
  }
}
