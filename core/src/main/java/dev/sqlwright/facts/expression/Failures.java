package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.relation.RowCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which expressions can raise an error for some value of their columns. */
public final class Failures {
  /** The most decimal digits that always fit a BIGINT, and the most that a DECIMAL holds. */
  private static final int BIGINT_DIGITS = 18;

  private static final int DECIMAL_DIGITS = 38;

  /** These never fail on a date or number, but would have to parse text. */
  private static final Set<String> NOT_FOR_TEXT =
      Set.of(
          "sign",
          "floor",
          "ceil",
          "ceiling",
          "trunc",
          "round",
          "date_trunc",
          "extract",
          "date_part",
          "pgdate_part",
          "datepart",
          "last_day");

  /** These can fail only for a bad constant, or for text where a date belongs. */
  private static final Set<String> SAFE_ON_DATES =
      Set.of(
          "to_char",
          "date",
          "datediff",
          "dateadd",
          "date_add",
          "add_months",
          "date_part_year",
          "convert_timezone",
          "at time zone");

  /** These can fail only for a bad constant. */
  private static final Set<String> SAFE_WITH_CONSTANTS =
      Set.of(
          "substring",
          "substr",
          "split_part",
          "lpad",
          "rpad",
          "similar to",
          "~",
          "~*",
          "!~",
          "!~*",
          "regexp_substr",
          "regexp_replace",
          "regexp_count",
          "regexp_instr");

  private record Magnitude(boolean integer, int digits) {}

  private Failures() {}

  public static boolean canFail(Expr node) {
    if (node instanceof Expr.Subquery subquery) {
      return subquery.kind() == Expr.Subquery.Kind.SCALAR
          ? !RowCount.of(subquery.query().root()).isAtMostOne()
          : Conditions.pairs(subquery).stream().anyMatch(Failures::canFail);
    } else if (node instanceof Expr.Cast cast) {
      return !cast.lenient()
          && (!isConstant(cast) || castsALabel(cast))
          && !alwaysFits(cast.value().type(), cast.type())
          && !(isDateField(cast.value())
              && alwaysFits(SqlType.of(SqlType.Kind.INTEGER), cast.type()));
    } else if (node instanceof Expr.Call call) {
      // A written constant that fails does so whatever the rows are.
      return isConstant(call) ? computesWithInlinedNumber(call) : canFail(call);
    } else if (node instanceof Expr.KeyIn in) {
      for (int i = 0; i < in.keys().size(); i++) {
        Expr source = new Expr.ColumnRef(in.sourceColumns().get(i), in.span());
        if (parsesText(List.of(in.keys().get(i), source))) {
          return true;
        }
      }
      return false;
    }
    boolean compares =
        node instanceof Expr.Compare || node instanceof Expr.Between || node instanceof Expr.InList;
    return compares && parsesText(Exprs.children(node));
  }

  /**
   * A text that came in place of a column. Written out, {@code CAST('n/a' AS INTEGER)} fails as it
   * is parsed, even under the CASE that guarded the column.
   */
  private static boolean castsALabel(Expr.Cast cast) {
    if (cast.type().isText() || isWrittenConstant(cast)) {
      return false;
    }
    return Exprs.any(
        cast.value(),
        node ->
            node instanceof Expr.Literal text
                && text.kind() == Expr.Literal.Kind.STRING
                && (node == cast.value()
                    || (cast.value().type().isText()
                        && text.value().chars().noneMatch(Character::isDigit))));
  }

  /** Likewise {@code 6 / 0} and {@code LN(0)} fail as they are planned. */
  private static boolean computesWithInlinedNumber(Expr.Call call) {
    if (!call.type().isNumber() || isWrittenConstant(call)) {
      return false;
    }
    return call.is(Builtin.DIVIDE, Builtin.REMAINDER)
        ? !isSafeDivisor(call.arguments().get(1))
        : !isArithmetic(call) && canFail(call);
  }

  /** A constant with no part that came in place of a column. */
  public static boolean isWrittenConstant(Expr expr) {
    return isConstant(expr) && !Exprs.any(expr, node -> !expr.span().contains(node.span()));
  }

  public static boolean canFail(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    String name = call.name();
    if (!isChoice(name)
        && arguments.stream().anyMatch(a -> a.type().collation().mayForbidSearch())) {
      return true;
    } else if (isArithmetic(call)) {
      return !isDateArithmetic(call) && magnitude(call) == null;
    } else if (call.is(Builtin.LIKE, Builtin.ILIKE)) {
      return arguments.size() != 2
          || !(arguments.get(1) instanceof Expr.Literal pattern)
          || pattern.value().endsWith("\\");
    } else if (call.is(Builtin.MOD)) {
      return arguments.size() != 2
          || !arguments.get(0).type().isExactNumber()
          || !isSafeDivisor(arguments.get(1));
    } else if (call.is(Builtin.ABS)) {
      // The least integer of each size has no opposite.
      return !arguments.stream().allMatch(a -> a.type().isNumber() && !a.type().isInteger());
    } else if (SAFE_ON_DATES.contains(name)) {
      return arguments.stream().anyMatch(a -> !isConstant(a) && !a.type().isDateOrTimestamp());
    } else if (SAFE_WITH_CONSTANTS.contains(name)) {
      return !arguments.stream().skip(1).allMatch(Failures::isConstant);
    } else if (NOT_FOR_TEXT.contains(name)) {
      return arguments.stream().anyMatch(a -> a.type().isText() && !isConstant(a));
    }
    return Functions.of(name).canFail() || (isChoice(name) && parsesText(arguments));
  }

  /** A step may be zero, and a JSON value may be no array. */
  public static boolean canFail(Relation.Generate call) {
    List<Expr> arguments = call.arguments();
    return !call.is(Builtin.UNNEST, Builtin.UNPIVOT)
        && !arguments.stream()
            .skip(call.is(Builtin.GENERATE_SERIES) ? 2 : 0)
            .allMatch(Failures::isConstant);
  }

  /** A year, a month or the like, whose type differs between engines but always fits an INTEGER. */
  private static boolean isDateField(Expr expr) {
    if (!(expr instanceof Expr.Call call)) {
      return false;
    }
    List<Expr> arguments = call.arguments();
    return switch (call.builtin()) {
      case TRUNC, FLOOR -> arguments.size() == 1 && isDateField(arguments.get(0));
      case EXTRACT, DATE_PART, PGDATE_PART ->
          arguments.size() == 2
              && isSmallField(call)
              && arguments.get(1).type().isDateOrTimestamp();
      default -> false;
    };
  }

  private static boolean isSmallField(Expr.Call extraction) {
    Expr field = extraction.arguments().get(0);
    String word = Literals.word(field);
    DateUnit unit = word == null ? null : DateUnit.named(word);
    if (unit == null || !(unit.isWholeField() || unit.days() > 0)) {
      return false;
    }
    // On PostgreSQL the year of an infinite date is infinite, where its month is NULL. Only there
    // does EXTRACT give a NUMERIC, and DATE_PART need its field in quotes.
    boolean mayBePostgres =
        extraction.type().kind() == SqlType.Kind.DECIMAL
            || (extraction.is(Builtin.DATE_PART) && field instanceof Expr.Literal);
    return !(mayBePostgres
        && (unit.months() >= DateUnit.YEAR.months() || unit == DateUnit.ISOYEAR));
  }

  private static boolean isChoice(String name) {
    return Functions.of(name).result() == FunctionTraits.Result.COMMON
        || Builtin.named(name) == Builtin.NULLIF;
  }

  /** Redshift compares text with a number or a date by parsing the text. */
  private static boolean parsesText(List<Expr> operands) {
    boolean text = false;
    boolean other = false;
    for (Expr operand : operands) {
      SqlType type = operand.type();
      text |= type.isText() && !isConstant(operand);
      other |= type.isNumber() || type.isDateOrTimestamp();
    }
    return text && other;
  }

  private static boolean alwaysFits(SqlType from, SqlType to) {
    if (from.isDateOrTimestamp() && to.isDateOrTimestamp()) {
      return true;
    } else if (to.kind() == SqlType.Kind.VARCHAR) {
      int longest =
          from.kind() == SqlType.Kind.DATE
              ? "2024-03-01".length()
              : from.isInteger() ? BIGINT_DIGITS + 2 : 64;
      return from.isText()
          || ((from.isNumber() || from.isDateOrTimestamp())
              && (to.size() == 0 || to.size() >= longest));
    } else if (from.isInteger() && to.isInteger()) {
      return from.kind().compareTo(to.kind()) <= 0;
    } else if (to.isInteger()) {
      // PostgreSQL's NUMERIC can be NaN, however few its digits.
      return false;
    }
    Magnitude source = magnitude(from);
    if (source == null || !from.isExactNumber() || to.kind() == SqlType.Kind.DOUBLE) {
      return from.isNumber() && to.kind() == SqlType.Kind.DOUBLE;
    }
    Magnitude target = magnitude(to);
    int room = target == null ? 0 : target.digits() - to.scale();
    boolean bounded = from.isInteger() || from.size() > 0;
    return bounded && source.digits() - from.scale() + (to.scale() < from.scale() ? 1 : 0) <= room;
  }

  /** Whether the block is a subquery that runs only if the expression around it gets that far. */
  public static boolean isGuarded(Block block, Facts facts) {
    return facts.relations().stream()
        .flatMap(relation -> Trees.expressions(relation).stream())
        .anyMatch(
            expr ->
                Exprs.any(expr, node -> node.span().contains(block.span()) && mayStopEarly(node)));
  }

  /** Whether some row may leave an operand of the node unevaluated. */
  private static boolean mayStopEarly(Expr node) {
    return node instanceof Expr.Case
        || node instanceof Expr.Or
        || node instanceof Expr.And
        || (node instanceof Expr.Call call && NullRejection.isCoalesce(call));
  }

  /** Whether evaluating the expression reads the column for every row. */
  public static boolean alwaysReads(Expr expr, Column column) {
    return Exprs.asColumn(expr) == column
        || (!mayStopEarly(expr)
            && Exprs.children(expr).stream().anyMatch(child -> alwaysReads(child, column)));
  }

  /** Whether the node can fail for another cause than a sum or product that is too large. */
  public static boolean canFailWithoutOverflow(Expr node) {
    return !(node instanceof Expr.Call call
            && (call.is(Builtin.PLUS, Builtin.MINUS, Builtin.TIMES)
                || (call.is(Builtin.DIVIDE, Builtin.REMAINDER) && !mayDivideByZero(call))))
        && canFail(node);
  }

  static boolean mayDivideByZero(Expr.Call division) {
    Expr divisor = division.arguments().get(division.arguments().size() - 1);
    boolean nullForZero =
        divisor instanceof Expr.Call call
            && call.is(Builtin.NULLIF)
            && call.arguments().size() == 2
            && Double.valueOf(0).equals(Literals.number(call.arguments().get(1)));
    return !isConstant(divisor) && !nullForZero;
  }

  public static boolean isConstant(Expr expr) {
    return !Exprs.any(
        expr,
        e ->
            e instanceof Expr.ColumnRef
                || e instanceof Expr.Subquery
                || e instanceof Expr.Unresolved
                || e instanceof Expr.KeyIn);
  }

  private static boolean isArithmetic(Expr.Call call) {
    return call.is(Builtin.PLUS, Builtin.MINUS, Builtin.TIMES, Builtin.DIVIDE, Builtin.REMAINDER);
  }

  private static boolean isDateArithmetic(Expr.Call call) {
    // PostgreSQL cannot subtract an infinite date from another.
    boolean difference =
        call.is(Builtin.MINUS)
            && call.arguments().stream().allMatch(a -> a.type().isDateOrTimestamp());
    return !difference
        && call.is(Builtin.PLUS, Builtin.MINUS)
        && call.arguments().stream().allMatch(a -> a.type().isDateOrTimestamp() || isConstant(a));
  }

  /** How large a number can be; null when it is no number, or computing it can fail. */
  private static @Nullable Magnitude magnitude(Expr expr) {
    if (expr instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.NUMBER) {
      String digits = literal.value().replace("-", "");
      boolean plain = digits.chars().allMatch(c -> c == '.' || Character.isDigit(c));
      return plain ? new Magnitude(!digits.contains("."), digits.length()) : null;
    } else if (expr instanceof Expr.Cast cast && cast.type().kind() == SqlType.Kind.BIGINT) {
      Magnitude inner = magnitude(cast.value());
      return inner != null && inner.integer() ? inner : magnitude(cast.type());
    } else if (!(expr instanceof Expr.Call call) || !isArithmetic(call)) {
      return magnitude(expr.type());
    }
    Expr.Call call = (Expr.Call) expr;
    Magnitude left = magnitude(call.arguments().get(0));
    Magnitude right = magnitude(call.arguments().get(call.arguments().size() - 1));
    if (left == null || right == null) {
      return null;
    }
    boolean integer = left.integer() && right.integer();
    if (call.is(Builtin.DIVIDE, Builtin.REMAINDER)) {
      return isSafeDivisor(call.arguments().get(1)) ? new Magnitude(integer, left.digits()) : null;
    }
    int digits =
        call.is(Builtin.TIMES)
            ? left.digits() + right.digits()
            : Math.max(left.digits(), right.digits()) + 1;
    boolean fits =
        integer
            ? digits <= BIGINT_DIGITS && call.arguments().stream().anyMatch(Failures::isBigint)
            : digits <= DECIMAL_DIGITS;
    return fits ? new Magnitude(integer, digits) : null;
  }

  private static @Nullable Magnitude magnitude(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> new Magnitude(true, 5);
      case INTEGER -> new Magnitude(true, 10);
      case BIGINT -> new Magnitude(true, 19);
      case DECIMAL -> new Magnitude(false, type.size() == 0 ? BIGINT_DIGITS : type.size());
      case DOUBLE -> new Magnitude(false, 1);
      default -> null;
    };
  }

  private static boolean isSafeDivisor(Expr divisor) {
    return divisor instanceof Expr.Literal literal
        && literal.kind() == Expr.Literal.Kind.NUMBER
        && Double.parseDouble(literal.value()) >= 1;
  }

  private static boolean isBigint(Expr expr) {
    return (expr instanceof Expr.Call call && isArithmetic(call))
        ? call.arguments().stream().anyMatch(Failures::isBigint)
        : expr.type().kind() == SqlType.Kind.BIGINT;
  }

  /**
   * {@code quantity * 2} can overflow an INTEGER. As a BIGINT it cannot, and is otherwise equal.
   */
  public static Expr widen(Expr expr) {
    // LEFT, ROUND, a date's + and a cast to BOOLEAN, among others, take no BIGINT.
    boolean takesBigint =
        expr instanceof Expr.Call other
            ? isArithmetic(other) && other.type().isNumber()
            : !(expr instanceof Expr.Cast) || expr.type().isNumber() || expr.type().isText();
    Expr inner = takesBigint ? Exprs.mapChildren(expr, Failures::widen) : expr;
    if (!(inner instanceof Expr.Call call)
        || !isArithmetic(call)
        || !call.type().isInteger()
        || isConstant(call)
        || magnitude(call) != null) {
      return inner;
    }
    List<Expr> arguments = new ArrayList<>(call.arguments());
    int at = isConstant(arguments.get(0)) ? arguments.size() - 1 : 0;
    Expr narrow = arguments.get(at);
    if (!narrow.type().isInteger()) {
      return inner;
    }
    arguments.set(at, new Expr.Cast(narrow, SqlType.of(SqlType.Kind.BIGINT), false, narrow.span()));
    return new Expr.Call(call.name(), arguments, SqlType.of(SqlType.Kind.BIGINT), call.span());
  }
}
