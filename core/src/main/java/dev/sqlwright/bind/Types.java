package dev.sqlwright.bind;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlType.Kind;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.dialect.FunctionTraits;
import java.util.ArrayList;
import java.util.List;

/** The types of expressions. Rewrites trust them, so whatever is not certain is unknown. */
final class Types {
  private static final List<SqlType> PLAIN = plainTypes();

  private Types() {}

  private static List<SqlType> plainTypes() {
    List<SqlType> types = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      types.add(kind == Kind.UNKNOWN ? SqlType.UNKNOWN : SqlType.of(kind));
    }
    return List.copyOf(types);
  }

  @SuppressWarnings("EnumOrdinal") // The list is built from the same enum.
  static SqlType of(Kind kind) {
    return PLAIN.get(kind.ordinal());
  }

  static SqlType number(String digits) {
    boolean fraction = false;
    for (int i = digits.startsWith("-") ? 1 : 0; i < digits.length(); i++) {
      char c = digits.charAt(i);
      if (c == '.') {
        fraction = true;
      } else if (c < '0' || c > '9') {
        return SqlType.UNKNOWN;
      }
    }
    if (fraction) {
      return of(Kind.DECIMAL);
    } else if (digits.length() > 18) {
      return SqlType.UNKNOWN;
    }
    boolean small = digits.length() < 10 || Math.abs(Long.parseLong(digits)) <= Integer.MAX_VALUE;
    return of(small ? Kind.INTEGER : Kind.BIGINT);
  }

  static SqlType array(SqlType element) {
    return new SqlType(Kind.ARRAY, "array", 0, 0, List.of(new SqlType.Field("", element)));
  }

  static SqlType struct(List<SqlType.Field> fields) {
    return new SqlType(Kind.STRUCT, "struct", 0, 0, fields);
  }

  static SqlType element(SqlType type) {
    if (type.kind() == Kind.ARRAY && type.fields().size() == 1) {
      return type.fields().get(0).type();
    }
    return type.kind() == Kind.DOCUMENT ? type : SqlType.UNKNOWN;
  }

  static SqlType field(SqlType type, String name) {
    if (type.kind() == Kind.STRUCT) {
      for (SqlType.Field field : type.fields()) {
        if (field.name().equalsIgnoreCase(name)) {
          return field.type();
        }
      }
    }
    return type.kind() == Kind.DOCUMENT ? type : SqlType.UNKNOWN;
  }

  /** Whether it is a struct all of whose fields are known by name. */
  static boolean listsFields(SqlType type) {
    if (type.kind() != Kind.STRUCT || type.fields().isEmpty()) {
      return false;
    }
    for (SqlType.Field field : type.fields()) {
      if (field.name().equals("*")) {
        return false;
      }
    }
    return true;
  }

  static boolean mayHaveFields(SqlType type) {
    return switch (type.kind()) {
      case STRUCT, DOCUMENT, MAP, ARRAY, OTHER, UNKNOWN -> true;
      default -> false;
    };
  }

  /** The type that holds the values of both without changing how they compare. */
  static SqlType widen(SqlType a, SqlType b) {
    if (a.kind() == b.kind()) {
      boolean same = a.size() == b.size() && a.scale() == b.scale();
      if (!a.fields().isEmpty() || a.kind() == Kind.OTHER) {
        return a.name().equals(b.name()) ? a : SqlType.UNKNOWN;
      }
      return same ? a : of(a.kind());
    } else if (a.isExactNumber() && b.isExactNumber()) {
      return of(a.kind().compareTo(b.kind()) > 0 ? a.kind() : b.kind());
    }
    return SqlType.UNKNOWN;
  }

  /** The type of a choice among values. NULL and string literals take the type of the others. */
  static SqlType common(List<Expr> values) {
    SqlType type = null;
    boolean string = false;
    for (Expr value : values) {
      if (value instanceof Expr.Literal literal && literal.type().kind() == Kind.UNKNOWN) {
        if (literal.kind() == Expr.Literal.Kind.NUMBER) {
          return SqlType.UNKNOWN;
        }
        string |= literal.kind() == Expr.Literal.Kind.STRING;
      } else {
        type = type == null ? value.type() : widen(type, value.type());
      }
    }
    if (type == null || (string && type.kind() == Kind.CHAR)) {
      return SqlType.UNKNOWN;
    }
    return string && type.isText() ? of(type.kind()) : type;
  }

  static SqlType call(String name, FunctionTraits traits, List<Expr> arguments, Dialect dialect) {
    SqlType first = arguments.isEmpty() ? SqlType.UNKNOWN : arguments.get(0).type();
    return switch (name) {
      case "+", "-", "*", "/", "%" ->
          arguments.size() == 2
              ? arithmetic(name, first, arguments.get(1).type(), dialect)
              : first.isNumber() ? first : SqlType.UNKNOWN;
      case "||", "concat" -> concatenation(arguments);
      case "count", "row_number", "rank", "dense_rank" -> of(Kind.BIGINT);
      case "sum" -> first.isInteger() ? of(Kind.BIGINT) : fractional(first);
      case "avg", "round", "floor", "ceil", "ceiling" -> fractional(first);
      case "trunc" ->
          first.kind() == Kind.TIMESTAMP && arguments.size() == 1
              ? of(Kind.DATE)
              : fractional(first);
      case "date_trunc" -> truncated(arguments, dialect);
      case "if", "iff", "nvl2" ->
          arguments.size() == 3 ? common(arguments.subList(1, 3)) : SqlType.UNKNOWN;
      case "[]" -> element(first);
      case "array" -> array(common(arguments));
      case "named_struct" -> namedStruct(arguments);
      case "array_agg" -> array(first);
      case "split", "regexp_extract_all" -> array(of(Kind.VARCHAR));
      case "generate_date_array" -> array(of(Kind.DATE));
      case "generate_timestamp_array" -> array(of(Kind.TIMESTAMP));
      case "generate_array" -> array(common(arguments));
      case "sysdate", "getdate" -> of(Kind.TIMESTAMP);
      default -> byTraits(traits.result(), first, arguments);
    };
  }

  private static SqlType namedStruct(List<Expr> arguments) {
    List<SqlType.Field> fields = new ArrayList<>();
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      if (!(arguments.get(i) instanceof Expr.Literal name)) {
        return SqlType.UNKNOWN;
      }
      fields.add(new SqlType.Field(name.value(), arguments.get(i + 1).type()));
    }
    return struct(fields);
  }

  private static SqlType byTraits(FunctionTraits.Result result, SqlType first, List<Expr> all) {
    return switch (result) {
      case BOOLEAN -> Expr.BOOLEAN;
      case INTEGER -> of(Kind.BIGINT);
      case TEXT -> first.kind() == Kind.BINARY ? SqlType.UNKNOWN : of(Kind.VARCHAR);
      case DATE -> of(Kind.DATE);
      case FIRST_ARGUMENT -> first;
      case COMMON -> common(all);
      // Engines differ on DECIMAL against DOUBLE, and on whether a timestamp has a zone.
      case FLOAT, TIMESTAMP, UNKNOWN -> SqlType.UNKNOWN;
    };
  }

  private static SqlType fractional(SqlType type) {
    return type.kind() == Kind.DECIMAL || type.kind() == Kind.DOUBLE
        ? of(type.kind())
        : SqlType.UNKNOWN;
  }

  private static SqlType truncated(List<Expr> arguments, Dialect dialect) {
    if (arguments.size() != 2) {
      return SqlType.UNKNOWN;
    } else if (dialect.has(Capability.TRAILING_DATE_PARTS)) {
      return arguments.get(0).type();
    }
    SqlType type = arguments.get(1).type();
    return type.isDateOrTimestamp() && type.kind() != Kind.DATE ? type : SqlType.UNKNOWN;
  }

  private static SqlType concatenation(List<Expr> arguments) {
    for (Expr argument : arguments) {
      boolean string =
          argument instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.STRING;
      if (!string && !argument.type().isText()) {
        return SqlType.UNKNOWN;
      }
    }
    return of(Kind.VARCHAR);
  }

  private static SqlType arithmetic(String operator, SqlType a, SqlType b, Dialect dialect) {
    if (a.isExactNumber() && b.isExactNumber()) {
      // Only the PostgreSQL family is sure to keep a quotient exact.
      boolean exact = !operator.equals("/") || dialect.has(Capability.OPEN_OPERATORS);
      return exact ? of(widen(a, b).kind()) : SqlType.UNKNOWN;
    } else if (a.isNumber() && b.isNumber()) {
      return a.kind() == Kind.DOUBLE || b.kind() == Kind.DOUBLE ? of(Kind.DOUBLE) : SqlType.UNKNOWN;
    } else if (!operator.equals("+") && !operator.equals("-")) {
      return SqlType.UNKNOWN;
    } else if (a.kind() == Kind.DATE) {
      return b.isInteger() ? a : SqlType.UNKNOWN;
    }
    return a.isDateOrTimestamp() && b.kind() == Kind.INTERVAL ? a : SqlType.UNKNOWN;
  }
}
