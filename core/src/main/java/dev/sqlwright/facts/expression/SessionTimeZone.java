package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.date.DateGrain;
import java.util.List;
import java.util.regex.Pattern;

/** Which expressions can have another value in a session with another time zone. */
public final class SessionTimeZone {
  private static final Pattern WITH_OFFSET =
      Pattern.compile(".*:\\d\\d(\\.\\d+)? ?([+-]\\d\\d(:?\\d\\d)?|Z|UTC)");

  private static final Pattern YEAR = Pattern.compile("\\d{4}");
  private static final Pattern ZONE_FIELD = Pattern.compile("(?i)TZ|OF");

  private SessionTimeZone() {}

  /** It does so for {@code seen::date}, and not for {@code (seen AT TIME ZONE 'UTC')::date}. */
  public static boolean affects(Expr expr) {
    if (expr.type().isZoneless() && DateGrain.of(expr) != null) {
      // PostgreSQL's DATE_TRUNC('month', day)::date goes into the zone and out again.
      return false;
    } else if (expr instanceof Expr.Call call
        && call.is(Builtin.TO_CHAR)
        && call.arguments().size() == 2
        && isLocalTime(call.arguments().get(0))) {
      // So does TO_CHAR of a date, unless it is asked to print the zone.
      String format = Literals.text(uncast(call.arguments().get(1)));
      return format == null || ZONE_FIELD.matcher(format).find();
    }
    return isReadBy(expr) || Exprs.children(expr).stream().anyMatch(SessionTimeZone::affects);
  }

  /** A DATE column or the start of a period, either of which PostgreSQL may hold with a zone. */
  private static boolean isLocalTime(Expr value) {
    return DateGrain.of(value) != null
        || (uncast(value) instanceof Expr.ColumnRef ref && ref.type().kind() == SqlType.Kind.DATE);
  }

  private static Expr uncast(Expr value) {
    return value instanceof Expr.Cast cast ? cast.value() : value;
  }

  private static boolean isReadBy(Expr node) {
    List<Expr> operands = Exprs.children(node);
    if (node instanceof Expr.Call call && call.is(Builtin.AT_TIME_ZONE, Builtin.TIMEZONE)) {
      // A DATE or a bare string is first taken as a moment in the session's zone.
      return !isZoned(node) && node.type().kind() != SqlType.Kind.TIMESTAMP;
    } else if (takesDateApart(node) && operands.stream().anyMatch(SessionTimeZone::mayBeZoned)) {
      return true;
    } else if (mayReadMoment(node) || mayPlaceMoment(node, operands)) {
      return true;
    } else if (!isZoned(node) && operands.stream().noneMatch(SessionTimeZone::isZoned)) {
      return false;
    } else if (node instanceof Expr.Cast) {
      return !isZoned(node) || !isSameInEveryZone(operands.get(0));
    } else if (node instanceof Expr.Call call && !comparesOrPicks(call)) {
      return !takesEpoch(call);
    }
    return !operands.stream().allMatch(SessionTimeZone::isSameInEveryZone);
  }

  /** As {@code day::moment} does, where that type is a domain over TIMESTAMPTZ. */
  private static boolean mayReadMoment(Expr node) {
    return node instanceof Expr.Cast cast
        && mayHoldMoment(cast)
        && (mayBeLocalTime(cast.value())
            || (cast.value().type().isText() && Literals.text(cast.value()) == null));
  }

  /** As {@code seen > day} and {@code seen::time} do, for a column of such a type. */
  private static boolean mayPlaceMoment(Expr node, List<Expr> operands) {
    return operands.stream().anyMatch(SessionTimeZone::mayHoldMoment)
        && (takesDateApart(node)
            || mayBeLocalTime(node)
            || operands.stream().anyMatch(SessionTimeZone::mayBeLocalTime));
  }

  /** A domain or a range, or a value of unknown type that is computed from one. */
  private static boolean mayHoldMoment(Expr value) {
    return value.type().kind() == SqlType.Kind.UNKNOWN
        ? Exprs.children(value).stream().anyMatch(SessionTimeZone::mayHoldMoment)
        : value.type().kind() == SqlType.Kind.OTHER && !value.type().isUuid();
  }

  /** A string is taken for a date if it has a year in it, which a label of an enum seldom has. */
  private static boolean mayBeLocalTime(Expr value) {
    String text = Literals.text(value);
    return switch (value.type().kind()) {
      case DATE, TIMESTAMP, TIME, INTERVAL -> true;
      default -> text != null && YEAR.matcher(text).find();
    };
  }

  private static boolean takesDateApart(Expr node) {
    return node instanceof Expr.Call call
        ? call.is(Builtin.DATE, Builtin.TO_CHAR) || DateGrain.unitOf(call) != null
        : node instanceof Expr.Cast && node.type().isDateOrTimestamp();
  }

  /** A domain, or a column whose type the catalog lacks. */
  private static boolean mayBeZoned(Expr value) {
    SqlType.Kind kind = value.type().kind();
    return value instanceof Expr.ColumnRef
        && (kind == SqlType.Kind.OTHER || kind == SqlType.Kind.UNKNOWN);
  }

  private static boolean comparesOrPicks(Expr.Call call) {
    return switch (call.builtin()) {
      case MIN, MAX, COUNT, COALESCE, NVL, NULLIF, GREATEST, LEAST, MINUS -> true;
      default -> false;
    };
  }

  private static boolean takesEpoch(Expr.Call call) {
    return call.is(Builtin.TO_TIMESTAMP)
        ? call.arguments().size() == 1
        : call.is(Builtin.EXTRACT, Builtin.DATE_PART)
            && "epoch".equalsIgnoreCase(Literals.word(call.arguments().get(0)));
  }

  /** Whether an operand needs no zone to stand beside a value that has one. */
  private static boolean isSameInEveryZone(Expr operand) {
    String text = Literals.text(operand);
    return text != null
        ? WITH_OFFSET.matcher(text).matches()
        : isZoned(operand)
            || operand.type().kind() == SqlType.Kind.BOOLEAN
            || operand instanceof Expr.Keyword
            || Literals.isNull(operand);
  }

  private static boolean isZoned(Expr value) {
    return isZoned(value.type());
  }

  private static boolean isZoned(SqlType type) {
    return type.kind() == SqlType.Kind.TIMESTAMPTZ
        || type.isTimeWithZone()
        || type.fields().stream().anyMatch(field -> isZoned(field.type()));
  }
}
