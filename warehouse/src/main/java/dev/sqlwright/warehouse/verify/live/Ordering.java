package dev.sqlwright.warehouse.verify.live;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.warehouse.verify.script.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A result's ORDER BY, by the positions of its columns.
 *
 * @param keys as SQL on the columns c1, c2 and so on, up to the first key that is not selected
 * @param all every key, with one that is not selected as its text
 */
record Ordering(List<String> keys, List<String> all) {
  static Ordering of(Program program) {
    Ordering ordering = new Ordering(new ArrayList<>(), new ArrayList<>());
    for (SortKey key : program.order()) {
      Column column = Exprs.asColumn(Exprs.likely(key.value()));
      int position =
          program.knowsColumns() && column != null ? program.query().columns().indexOf(column) : -1;
      boolean nullsFirst = Objects.requireNonNullElse(key.nullsFirst(), key.descending());
      String direction =
          (key.descending() ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
      String name =
          position < 0 ? key.value().span().excerpt(Integer.MAX_VALUE) : "c" + (position + 1);
      if (position >= 0 && ordering.isSelected()) {
        ordering.keys.add(name + direction);
      }
      ordering.all.add((name + direction).toLowerCase(Locale.ROOT));
    }
    return ordering;
  }

  /** Whether every key is a column of the result. */
  boolean isSelected() {
    return keys.size() == all.size();
  }

  boolean startsWith(Ordering other) {
    return all.size() >= other.all.size() && all.subList(0, other.all.size()).equals(other.all);
  }
}
