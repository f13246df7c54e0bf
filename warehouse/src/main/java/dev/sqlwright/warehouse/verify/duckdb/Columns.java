package dev.sqlwright.warehouse.verify.duckdb;

import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.warehouse.verify.script.Program;
import dev.sqlwright.warehouse.verify.script.Signatures;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns of two results, compared.
 *
 * @param approximate those that only one side computes in floating point
 * @param difference in their names or types; null if there is none
 */
record Columns(List<String> names, Set<Integer> approximate, @Nullable String difference) {
  static Columns compare(Program original, Answer one, Program rewrite, Answer other) {
    String difference = null;
    if (!original.knowsColumns() || one.names().size() != other.names().size()) {
      // DuckDB ignores the case of names, as Redshift does.
      difference = Signatures.columnDifference(one.names(), other.names(), Dialect.REDSHIFT);
    }
    Set<Integer> approximate = new HashSet<>();
    for (int i = 0; difference == null && i < one.types().size(); i++) {
      String type = one.types().get(i);
      String otherType = other.types().get(i);
      if (type.equals(otherType)) {
        continue;
      }
      // DuckDB divides decimals in floating point, so there only declared types can tell.
      boolean fractions = Set.of("decimal", "double").containsAll(List.of(type, otherType));
      SqlType.Kind kind = kindOf(original, i);
      SqlType.Kind otherKind = kindOf(rewrite, i);
      boolean unknown = kind == SqlType.Kind.UNKNOWN || otherKind == SqlType.Kind.UNKNOWN;
      if (fractions && (unknown || kind == otherKind)) {
        approximate.add(i);
      } else {
        difference =
            Signatures.columnDifference(i, "(" + one.names().get(i) + ") is " + type, otherType);
      }
    }
    return new Columns(one.names(), approximate, difference);
  }

  private static SqlType.Kind kindOf(Program program, int column) {
    return program.knowsColumns()
        ? program.query().columns().get(column).type().kind()
        : SqlType.Kind.UNKNOWN;
  }
}
