package dev.sqlwright.bind.query;

import dev.sqlwright.bind.Context;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlTypes;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.SelectItem;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The names that engines give to outputs without an alias. */
public final class OutputNames {
  private static final int LONGEST = 255;

  private OutputNames() {}

  /** The name that a column or a field of one carries with it. */
  public static @Nullable Identifier own(Expression expression) {
    if (expression instanceof Expression.ColumnRef ref) {
      return ref.parts().get(ref.parts().size() - 1);
    }
    return expression instanceof Expression.Field field ? field.name() : null;
  }

  /**
   * The name of an output that has none of its own.
   *
   * @param position in the select list, from 0
   * @param unnamedBefore how many such outputs come before it
   */
  static String invent(Expression expression, int position, int unnamedBefore, Context context) {
    if (context.has(Capability.FUNCTION_OUTPUT_NAMES)) {
      String name = strong(expression, context);
      return name != null ? name : weak(expression, context);
    } else if (context.has(Capability.COUNTED_OUTPUT_NAMES)) {
      return "f" + unnamedBefore + "_";
    } else if (context.has(Capability.POSITIONAL_OUTPUT_NAMES)) {
      return "_col" + position;
    }
    String text = context.span(expression).excerpt(LONGEST);
    return context.has(Capability.UPPER_CASE_NAMES) ? text.toUpperCase(Locale.ROOT) : text;
  }

  /** The name of a column of VALUES, counted from 0. */
  public static String ofValues(int position, Context context) {
    if (context.has(Capability.POSITIONAL_OUTPUT_NAMES)) {
      return "_col" + position;
    }
    return (context.has(Capability.HIVE_QUERIES) ? "col" : "column") + (position + 1);
  }

  /** A name that survives a cast, a subscript or the ELSE of a CASE. */
  private static @Nullable String strong(Expression expression, Context context) {
    Identifier own = own(expression);
    if (own != null) {
      return context.label(own);
    } else if (expression instanceof Expression.Cast cast) {
      return strong(cast.operand(), context);
    } else if (expression instanceof Expression.Case choice) {
      return choice.otherwise() == null ? null : strong(choice.otherwise(), context);
    } else if (expression instanceof Expression.Exists) {
      return "exists";
    } else if (expression instanceof Expression.Subquery subquery) {
      return ofFirstColumn(subquery.query(), context);
    }
    return expression instanceof Expression.Call call ? ofCall(call, context) : null;
  }

  private static @Nullable String ofFirstColumn(Query query, Context context) {
    if (query instanceof Query.Select select && !select.items().isEmpty()) {
      SelectItem item = select.items().get(0);
      if (item.expression() instanceof Expression.Star) {
        // The name is that of a column behind the star, which is not bound yet.
        context.unbound.add(context.span(item));
      }
      return item.alias() != null
          ? context.label(item.alias())
          : invent(item.expression(), 0, 0, context);
    } else if (query instanceof Query.SetOperation operation) {
      return ofFirstColumn(operation.branches().get(0), context);
    } else if (query instanceof Query.With with) {
      return ofFirstColumn(with.body(), context);
    } else if (query instanceof Query.Ordered ordered) {
      return ofFirstColumn(ordered.query(), context);
    }
    return query instanceof Query.Values ? ofValues(0, context) : null;
  }

  private static @Nullable String ofCall(Expression.Call call, Context context) {
    String name = call.name();
    return switch (name) {
      case "[]", "[:]", "collate" -> strong(call.arguments().get(0), context);
      case "at time zone" -> "timezone";
      case "trim" -> "btrim";
      default ->
          call.operator()
              ? null
              : name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf(' ')) + 1);
    };
  }

  private static String weak(Expression expression, Context context) {
    if (expression instanceof Expression.Cast cast) {
      return SqlTypes.of(cast.type(), context.dialect).kind() == SqlType.Kind.REAL
          ? "float4"
          : storedName(cast.type().name());
    } else if (expression instanceof Expression.Interval) {
      return "interval";
    }
    return expression instanceof Expression.Case ? "case" : "?column?";
  }

  private static String storedName(String type) {
    return switch (type) {
      case "smallint" -> "int2";
      case "int", "integer" -> "int4";
      case "bigint" -> "int8";
      case "decimal" -> "numeric";

      case "float", "double precision" -> "float8";
      case "boolean" -> "bool";
      case "char", "character" -> "bpchar";
      case "character varying" -> "varchar";
      case "timestamp without time zone" -> "timestamp";
      case "timestamp with time zone" -> "timestamptz";
      default -> type;
    };
  }
}
