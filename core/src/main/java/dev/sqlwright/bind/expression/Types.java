package dev.sqlwright.bind.expression;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.Collation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlType.Kind;
import dev.sqlwright.dialect.TypeSystem;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The types of literals, casts, choices and nested values. What is not certain is unknown. */
public final class Types {
  private static final List<SqlType> PLAIN = plainTypes();

  private static final SqlType TEXT = new SqlType(Kind.VARCHAR, "text", 0, 0, List.of());

  private Types() {}

  private static List<SqlType> plainTypes() {
    List<SqlType> types = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      types.add(kind == Kind.UNKNOWN ? SqlType.UNKNOWN : SqlType.of(kind));
    }
    return List.copyOf(types);
  }

  @SuppressWarnings("EnumOrdinal")
  public // The list is built from the same enum.
  static SqlType plain(Kind kind) {
    return PLAIN.get(kind.ordinal());
  }

  /** What a function of text gives. Beside a CHAR, PostgreSQL compares a TEXT unlike a VARCHAR. */
  static SqlType text(TypeSystem system) {
    return system == TypeSystem.POSTGRES ? TEXT : plain(Kind.VARCHAR);
  }

  /** The type of a result. On Redshift, TEXT is only another name for VARCHAR. */
  static SqlType asResult(SqlType type, TypeSystem system) {
    return system == TypeSystem.REDSHIFT && type.isUnboundedText()
        ? text(system).withCollation(type.collation())
        : type;
  }

  /** Of TEXT and VARCHAR, PostgreSQL keeps the one that comes first. */
  private static SqlType ofAnyLength(SqlType first, TypeSystem system) {
    return first.isUnboundedText() ? text(system) : plain(first.kind());
  }

  static SqlType number(String digits, TypeSystem system) {
    int point = -1;
    for (int i = digits.startsWith("-") ? 1 : 0; i < digits.length(); i++) {
      char c = digits.charAt(i);
      if (c == '.') {
        point = i;
      } else if (c < '0' || c > '9') {
        return SqlType.UNKNOWN;
      }
    }
    if (point >= 0) {
      // BigQuery reads it as a float, and Snowflake as a decimal.
      return system == TypeSystem.ONE_INTEGER
          ? SqlType.UNKNOWN
          : SqlType.decimalOfScale(digits.length() - point - 1);
    }
    int bits =
        digits.length() < 10
            ? 0
            : digits.length() > 40 ? Long.SIZE : new BigInteger(digits).bitLength();
    if (bits >= Long.SIZE) {
      return system.descendsFromPostgres() ? SqlType.decimalOfScale(0) : SqlType.UNKNOWN;
    }
    return plain(
        bits < Integer.SIZE && system != TypeSystem.ONE_INTEGER ? Kind.INTEGER : Kind.BIGINT);
  }

  static SqlType array(SqlType element) {
    return new SqlType(Kind.ARRAY, "array", 0, 0, List.of(new SqlType.Field("", element)));
  }

  public static SqlType struct(List<SqlType.Field> fields) {
    return new SqlType(Kind.STRUCT, "struct", 0, 0, fields);
  }

  public static SqlType element(SqlType type) {
    if (type.kind() == Kind.ARRAY && type.fields().size() == 1) {
      return type.fields().get(0).type();
    }
    return type.kind() == Kind.DOCUMENT ? type : SqlType.UNKNOWN;
  }

  public static SqlType field(SqlType type, String name) {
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
  public static boolean listsFields(SqlType type) {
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

  public static boolean mayHaveFields(SqlType type) {
    return switch (type.kind()) {
      case STRUCT, DOCUMENT, MAP, ARRAY, OTHER, UNKNOWN -> true;
      default -> false;
    };
  }

  /** The type of one argument; unknown when there are fewer. */
  static SqlType at(List<Expr> values, int index) {
    return index < values.size() ? values.get(index).type() : SqlType.UNKNOWN;
  }

  static boolean isString(Expr value) {
    return value instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.STRING;
  }

  /** NULL and bare strings take the type of what they meet. */
  static boolean isUntyped(Expr value) {
    return isString(value)
        || (value instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.NULL);
  }

  /** The collation that text made from this value takes. */
  static Collation collationOf(Expr value) {
    SqlType type = value.type();
    boolean hasNone =
        value instanceof Expr.Literal
            || value instanceof Expr.Keyword
            || value instanceof Expr.Parameter;
    // A domain can declare one.
    boolean unknown = type.kind() == Kind.UNKNOWN || (type.kind() == Kind.OTHER && !type.isUuid());
    return unknown && !hasNone ? Collation.UNKNOWN : type.collation();
  }

  static SqlType cast(Expr value, SqlType to, TypeSystem system) {
    SqlType from = value.type();
    // PostgreSQL's bare NUMERIC leaves a number that has no declared size as it is.
    boolean unchanged = system == TypeSystem.POSTGRES && isBareDecimal(from) && isBareDecimal(to);
    return unchanged ? from : to.isText() ? to.withCollation(collationOf(value)) : to;
  }

  private static boolean isBareDecimal(SqlType type) {
    return type.kind() == Kind.DECIMAL && type.size() == 0;
  }

  /**
   * The wider of two numbers, or of two dates and timestamps: the kinds are listed in that order.
   */
  static SqlType later(SqlType a, SqlType b) {
    return plain(a.kind().compareTo(b.kind()) > 0 ? a.kind() : b.kind());
  }

  /** The type of a choice among values, as CASE, COALESCE and UNION make. An ELSE comes first. */
  public static SqlType common(List<Expr> values, TypeSystem system) {
    SqlType type = null;
    boolean string = false;
    for (Expr value : values) {
      string |= isString(value);
      if (!isUntyped(value)) {
        type = type == null ? value.type() : common(type, value.type(), system);
      }
    }
    if (type == null) {
      return string ? text(system) : SqlType.UNKNOWN;
    } else if (!string) {
      return asResult(type, system);
    }
    // The string has a length or a scale of its own.
    return switch (type.kind()) {
      case VARCHAR -> ofAnyLength(type, system).withCollation(type.collation());
      case CHAR, OTHER -> SqlType.UNKNOWN;
      case DECIMAL -> system.descendsFromPostgres() ? plain(Kind.DECIMAL) : SqlType.UNKNOWN;
      default -> system == TypeSystem.PORTABLE ? SqlType.UNKNOWN : type;
    };
  }

  /** PostgreSQL types the branches two at a time, so two that begin with bare strings are TEXT. */
  public static SqlType ofBranches(List<Expr> values, TypeSystem system) {
    SqlType type = common(values, system);
    return system == TypeSystem.POSTGRES
            && type.isText()
            && values.stream().limit(2).allMatch(Types::isUntyped)
        ? TEXT.withCollation(type.collation())
        : type;
  }

  private static SqlType common(SqlType a, SqlType b, TypeSystem system) {
    if (a.isExactNumber() && b.isExactNumber()) {
      // PostgreSQL keeps each value's own scale: COALESCE(price, 0) gives 0, and 0.00 too.
      boolean fixed = a.hasFixedScale() && b.hasFixedScale() && a.scale() == b.scale();
      if (a.kind() == b.kind() && a.size() == b.size() && fixed) {
        return a;
      }
      return fixed && !(a.isInteger() && b.isInteger())
          ? SqlType.decimalOfScale(a.scale())
          : later(a, b);
    } else if (a.kind() == b.kind()) {
      return ofOneKind(a, b, system).withCollation(a.collation().with(b.collation()));
    } else if (a.isNumber() && b.isNumber()) {
      SqlType wider = later(a, b);
      return wider.kind() == Kind.DOUBLE || system == TypeSystem.POSTGRES ? wider : SqlType.UNKNOWN;
    }
    return a.isDateOrTimestamp() && b.isDateOrTimestamp() && system.descendsFromPostgres()
        ? later(a, b)
        : SqlType.UNKNOWN;
  }

  private static SqlType ofOneKind(SqlType a, SqlType b, TypeSystem system) {
    return switch (a.kind()) {
      case ARRAY ->
          element(a).kind() == element(b).kind()
              ? a
              : array(common(element(a), element(b), system));
      case STRUCT, MAP, OTHER -> a.name().equals(b.name()) ? a : SqlType.UNKNOWN;
      case TIME -> a.isTimeWithZone() || !b.isTimeWithZone() ? a : b;
      default -> a.size() == b.size() ? a : ofAnyLength(a, system);
    };
  }
}
