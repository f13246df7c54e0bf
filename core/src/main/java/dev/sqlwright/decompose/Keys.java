package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.estimate.Staged;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a stage is stored, by column name.
 *
 * @param reason why, as a sentence or two
 */
record Keys(
    Layout.DistStyle style, @Nullable String distKey, List<String> sortKeys, String reason) {
  static final Keys NONE = new Keys(Layout.DistStyle.UNKNOWN, null, List.of(), "");

  /** The keys in terms of one reader's columns, as the cost model wants them. */
  Staged staged(double rows, double bytes, List<Column> columns) {
    List<Column> sorted = new ArrayList<>();
    for (String name : sortKeys) {
      Column column = named(name, columns);
      if (column != null) {
        sorted.add(column);
      }
    }
    return new Staged(rows, bytes, style, named(distKey, columns), sorted);
  }

  static boolean hasFewValues(SqlType type) {
    return type.kind() == SqlType.Kind.BOOLEAN
        || type.kind() == SqlType.Kind.DATE
        || type.kind() == SqlType.Kind.SMALLINT;
  }

  static @Nullable Column named(@Nullable String name, Collection<Column> columns) {
    for (Column column : columns) {
      if (column.name().equalsIgnoreCase(name)) {
        return column;
      }
    }
    return null;
  }
}
