package dev.sqlwright.lineage;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises the expressions that build structs and take them apart. */
final class Structs {
  private Structs() {}

  static @Nullable String fieldName(Expr.Call call) {
    return call.name().equals(".") && call.arguments().get(1) instanceof Expr.Keyword keyword
        ? keyword.word()
        : null;
  }

  static boolean isBuilt(Expr.Call call) {
    return (call.name().equals("row") || call.name().equals("struct"))
        && call.type().fields().size() == call.arguments().size();
  }

  /** The value after a key, as in {@code named_struct('x', a, 'y', b)}. */
  static @Nullable Expr keyedValue(Expr.Call call, String name) {
    if (call.name().equals("named_struct") || call.name().equals("object_construct")) {
      for (int i = 0; i + 1 < call.arguments().size(); i += 2) {
        if (call.arguments().get(i) instanceof Expr.Literal key
            && key.value().equalsIgnoreCase(name)) {
          return call.arguments().get(i + 1);
        }
      }
    }
    return null;
  }

  static boolean passesFieldsOn(Expr.Call call) {
    return call.name().equals("[]")
        || call.name().equals("array")
        || Step.STAR.equals(fieldName(call));
  }

  /** The output that is a field of {@code SELECT AS STRUCT}. */
  static @Nullable Column member(Expr.Subquery subquery, String name) {
    List<Column> columns = subquery.query().columns();
    for (Column column : columns) {
      if (columns.size() > 1 && column.name().equalsIgnoreCase(name)) {
        return column;
      }
    }
    return null;
  }
}
