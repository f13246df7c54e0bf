package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlType.Kind;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.condition.Conditions;
import java.util.List;

/**
 * Whether two values that compare equal are the same value in every respect, so that either may
 * stand for the other. False means unknown.
 *
 * <p>Equal is less than that. 7 equals 7.0 but divides differently, 7.0 equals 7.00 but prints
 * differently, 0 equals -0, one day equals 24 hours, {@code 'Ann'} equals {@code 'ANN'} as citext
 * or under a case-insensitive collation, and on Redshift {@code 'a'} equals {@code 'a '}.
 */
public final class Interchangeable {
  /** What holds on both engines that we write scripts for. */
  static final Interchangeable CAUTIOUS = new Interchangeable(Dialect.REDSHIFT);

  private final Dialect dialect;

  private Interchangeable(Dialect dialect) {
    this.dialect = dialect;
  }

  public static Interchangeable in(Dialect dialect) {
    return new Interchangeable(dialect);
  }

  /** Whether {@code a} may be written for {@code b}, and the reverse, wherever {@code a = b}. */
  public boolean whenEqual(Expr a, Expr b) {
    return Conditions.isProved(a) && Conditions.isProved(b) && whenEqual(a.type(), b.type());
  }

  public boolean whenEqual(SqlType a, SqlType b) {
    return withinGroup(a) && isSameType(a, b);
  }

  /** Whether any one of a group of equal values may stand for all, as after GROUP BY. */
  public boolean withinGroup(Expr value) {
    return Conditions.isProved(value) && withinGroup(value.type());
  }

  public boolean withinGroup(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIMESTAMP, BINARY -> true;
      // Elsewhere each value may keep its own zone.
      case TIMESTAMPTZ -> dialect.typeSystem().descendsFromPostgres();
      case DECIMAL -> type.hasFixedScale();
      // Without a length, each value keeps the blanks that it came with.
      case CHAR -> type.size() > 0 && type.collation().isDeterministic();
      case VARCHAR ->
          !dialect.has(Capability.IGNORES_TRAILING_BLANKS) && type.collation().isDeterministic();
      case TIME -> !type.isTimeWithZone();
      case OTHER -> type.isUuid();
      case REAL, DOUBLE, INTERVAL, DOCUMENT, ARRAY, STRUCT, MAP, UNKNOWN -> false;
    };
  }

  /**
   * Whether {@code use} gives equal results for any values of its columns that compare equal. That
   * asks less than {@link #withinGroup}: {@code name = 'a'} holds of all or none of a group on
   * Redshift too, though {@code LENGTH(name)} can differ within it.
   */
  public boolean cannotTellApart(Expr use) {
    return EqualValues.cannotTellApart(use, this);
  }

  /** Whether one value of each group of the key may stand for the others in all these uses. */
  public boolean canGroup(Column key, List<Expr> uses) {
    SqlType type = key.type();
    // Another type may have no equality at all. A CASE hands on a number with its own scale.
    return withinGroup(type)
        || ((type.isText() || type.isNumber())
            && uses.stream()
                .allMatch(
                    use ->
                        !Exprs.columns(use).contains(key)
                            || (cannotTellApart(use)
                                && (type.isText() || !(use instanceof Expr.Case)))));
  }

  /**
   * Whether {@code a = b} is the equality by which each of the two is grouped. Then it is
   * transitive, and a value of one matches at most one group of the other. It holds of INTEGER and
   * NUMERIC, and not of BIGINT and DOUBLE, of CHAR and VARCHAR, of two collations, or of two boxes.
   */
  public static boolean comparesAlike(SqlType a, SqlType b) {
    if (a.kind() != b.kind()) {
      return (a.isExactNumber() && b.isExactNumber()) || (a.isZoneless() && b.isZoneless());
    }
    return switch (a.kind()) {
      case DECIMAL, CHAR -> a.collation().agreesWith(b.collation());
      case DOCUMENT -> false;
      default -> isSameType(a, b) && !a.comparesButCannotSort();
    };
  }

  /**
   * Whether kind, scale, padding and collation are known to agree. Lengths and precisions may not.
   */
  public static boolean isSameType(SqlType a, SqlType b) {
    if (a.kind() != b.kind() || !a.collation().agreesWith(b.collation())) {
      return false;
    }
    return switch (a.kind()) {
      case DECIMAL -> a.hasFixedScale() == b.hasFixedScale() && a.scale() == b.scale();
      case CHAR -> a.size() == b.size();
      case TIME -> a.isTimeWithZone() == b.isTimeWithZone();
      case OTHER, DOCUMENT, ARRAY, STRUCT, MAP -> a.name().equals(b.name());
      case UNKNOWN -> false;
      default -> true;
    };
  }

  /**
   * Whether the expression that a column holds may be written in its place in {@code use}. A column
   * that holds a bare string or NULL is text, but those take the type of what they meet: beside a
   * CHAR a string loses its trailing blanks, and beside a citext its case. Two NULL fields are
   * equal in columns that hold rows, and not in rows that are written out.
   */
  public static boolean inlines(Expr value, Column column, Expr use) {
    if ((value instanceof Expr.Call call && call.isRow())
        || (Exprs.columns(value).isEmpty() && Exprs.any(use, InLists::dependsOnItsPlace))) {
      return false;
    }
    boolean isNull =
        value instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.NULL;
    String text = isNull ? "" : Literals.text(value);
    return text == null
        || !Exprs.any(
            use, e -> Exprs.asColumn(e) != column && (retypes(e, text) || needsTypeOf(column, e)));
  }

  /**
   * Whether the column's type picks the function, as in TO_JSON, or decides if a CHAR stays one.
   */
  private static boolean needsTypeOf(Column column, Expr node) {
    List<Expr> operands = Exprs.children(node);
    return (node instanceof Expr.Call || node instanceof Expr.Case)
        && operands.stream().anyMatch(operand -> Exprs.asColumn(operand) == column)
        && (node.type().kind() == Kind.UNKNOWN
            || operands.stream().anyMatch(operand -> operand.type().kind() == Kind.CHAR));
  }

  /**
   * Whether a simple CASE tests its operand as {@code =} would. It computes the operand by itself
   * first: a bare string is then text, a row's NULLs equal each other, and a COLLATE gives way.
   */
  public static boolean comparesAsWritten(Expr operand) {
    return Literals.text(operand) == null
        && !(operand instanceof Expr.Parameter)
        && !Exprs.any(
            operand,
            node -> node instanceof Expr.Call call && (call.isRow() || call.is(Builtin.COLLATE)));
  }

  private static boolean retypes(Expr neighbour, String text) {
    Kind kind = neighbour.type().kind();
    boolean mayPad =
        kind == Kind.CHAR || (kind == Kind.UNKNOWN && neighbour instanceof Expr.ColumnRef);
    return kind == Kind.OTHER || (mayPad && text.endsWith(" "));
  }
}
