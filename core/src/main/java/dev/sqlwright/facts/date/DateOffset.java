package dev.sqlwright.facts.date;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.expression.Literals;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a date expression can lie from the one column inside it: {@code DATE_TRUNC('hour', t)} is
 * between 3,600 and 0 seconds before {@code t}. The limits are safe, not tight.
 */
public record DateOffset(Expr.ColumnRef column, long leastSeconds, long mostSeconds) {
  private static final long DAY = 86_400;

  /** No two time zones are further apart, and no change of the clocks is larger. */
  private static final long ZONE_SLACK = 27 * 3_600;

  private static final Pattern OVER_TWELVE_HOURS =
      Pattern.compile("(?<!\\d|\\d:)0*(1[3-9]|[2-9]\\d|[1-9]\\d\\d)");

  /** Beyond a century, a bound could leave the range of dates. */
  private static final long FARTHEST = 36_500 * DAY;

  /** The whole parts between two dates, as DATEDIFF counts them: {@code later - earlier}. */
  public record Difference(
      Expr earlier, Expr later, long shortestPart, long longestPart, boolean exact) {
    public static @Nullable Difference of(Expr expr) {
      List<Expr> parts = Exprs.children(expr);
      if (expr instanceof Expr.Call call
          && call.is(Builtin.MINUS)
          && parts.size() == 2
          && parts.stream().allMatch(part -> part.type().kind() == SqlType.Kind.DATE)) {
        return new Difference(parts.get(1), parts.get(0), DAY, DAY, true);
      }
      if (expr instanceof Expr.Call call
          && call.is(Builtin.EXTRACT, Builtin.DATE_PART)
          && parts.size() == 2
          && "epoch".equalsIgnoreCase(Literals.word(parts.get(0)))
          && parts.get(1) instanceof Expr.Call gap
          && gap.is(Builtin.MINUS)
          && gap.arguments().size() == 2
          && gap.arguments().stream()
              .allMatch(time -> time.type().kind() == SqlType.Kind.TIMESTAMP)) {
        return new Difference(gap.arguments().get(1), gap.arguments().get(0), 1, 1, false);
      }
      DateUnit part =
          expr instanceof Expr.Call call
                  && call.is(Builtin.DATEDIFF, Builtin.DATE_DIFF)
                  && parts.size() == 3
              ? DateCall.period(parts.get(0))
              : null;
      return part == null
          ? null
          : new Difference(parts.get(1), parts.get(2), shortest(part), longest(part), false);
    }

    /** The fewest seconds between the dates, when it counts at least {@code count}. */
    public long leastSeconds(long count) {
      long whole = exact ? count : count - 1;
      return whole * (whole < 0 ? longestPart : shortestPart);
    }

    public long mostSeconds(long count) {
      return -leastSeconds(-count);
    }
  }

  public static @Nullable DateOffset of(Expr expr) {
    if (!expr.type().isDateOrTimestamp() || expr.type().roundsSeconds()) {
      return null;
    } else if (expr instanceof Expr.ColumnRef ref) {
      return new DateOffset(ref, 0, 0);
    }
    DateCall call = DateCall.of(expr);
    DateOffset inner = call == null || Exprs.columns(expr).size() != 1 ? null : of(call.date());
    if (call == null
        || inner == null
        || (call instanceof DateCall.Convert && !hasNearZones(expr, call.date()))) {
      return null;
    }
    boolean zoneless = expr.type().isZoneless() && call.date().type().isZoneless();
    DateOffset offset =
        zoneless && !(call instanceof DateCall.Convert && expr instanceof Expr.Call)
            ? inner
            : inner.plus(-ZONE_SLACK, ZONE_SLACK);
    if (call instanceof DateCall.Truncate truncate) {
      return offset.plus(-longest(truncate.part()), 0);
    } else if (call instanceof DateCall.Shift shift) {
      for (DateCall.Amount step : shift.steps()) {

        if (Math.abs(step.count()) > FARTHEST / longest(step.part())) {
          return null;
        }
        long near = step.count() * shortest(step.part());
        long far = step.count() * longest(step.part());
        // A month after January 31 is 28 days later, and ADD_MONTHS keeps to the month's end.
        long slack = step.part().variesInLength() ? 3 * DAY : 0;
        offset = offset.plus(Math.min(near, far) - slack, Math.max(near, far) + slack);
      }
      return offset;
    }
    return call instanceof DateCall.Convert ? offset : null;
  }

  private static boolean hasNearZones(Expr conversion, Expr date) {
    return Exprs.children(conversion).stream().allMatch(part -> part == date || isNearZone(part));
  }

  /**
   * Whether ZONE_SLACK covers the zone, which can be any offset, such as 'UTC+100'. One from a
   * parameter or a subquery is taken to be a real one.
   */
  private static boolean isNearZone(Expr zone) {
    if (zone.type().kind() == SqlType.Kind.INTERVAL) {
      Long seconds = secondsOf(zone);
      return seconds != null && Math.abs(seconds) <= DAY / 2;
    } else if (zone instanceof Expr.Cast cast) {
      return isNearZone(cast.value());
    }
    String text = Literals.text(zone);
    return text == null
        ? zone instanceof Expr.Parameter || zone instanceof Expr.Subquery
        : !OVER_TWELVE_HOURS.matcher(text).find();
  }

  /** The length of a written interval of weeks or less; else null. */
  static @Nullable Long secondsOf(Expr interval) {
    List<DateCall.Amount> steps = DateCall.steps(interval, null);
    if (steps == null
        || steps.stream()
            .anyMatch(
                step ->
                    step.part().variesInLength()
                        || Math.abs(step.count()) > FARTHEST / longest(step.part()))) {
      return null;
    }
    return steps.stream().mapToLong(step -> step.count() * longest(step.part())).sum();
  }

  /**
   * For {@code own <= other - k}, the {@code own + k} that compares with the bare {@code other} in
   * the same way; null unless k has one length on every date.
   */
  public static @Nullable SidedComparison shiftedToOwnSide(SidedComparison comparison) {
    Expr own = comparison.own();
    if (!(comparison.other() instanceof Expr.Call shift)
        || !shift.is(Builtin.MINUS, Builtin.PLUS)
        || shift.arguments().size() != 2
        || !own.type().isZoneless()
        || own.type().kind() != shift.type().kind()
        || own.type().kind() != shift.arguments().get(0).type().kind()) {
      return null;
    }
    DateOffset offset = of(shift);
    if (offset == null
        || offset.leastSeconds != offset.mostSeconds
        || offset.column != shift.arguments().get(0)) {
      return null;
    }
    Expr undone =
        new Expr.Call(
            shift.is(Builtin.MINUS) ? "+" : "-",
            List.of(own, shift.arguments().get(1)),
            shift.type(),
            shift.span());
    return new SidedComparison(undone, comparison.operator(), offset.column);
  }

  public DateOffset plus(long least, long most) {
    return new DateOffset(column, leastSeconds + least, mostSeconds + most);
  }

  /** With room for the time zone, when it is compared with a value of this type. */
  public DateOffset comparedWith(SqlType other) {
    return column.type().isZoneless() && other.isZoneless() ? this : plus(-ZONE_SLACK, ZONE_SLACK);
  }

  public boolean isNear() {
    return Math.abs(leastSeconds) < FARTHEST && Math.abs(mostSeconds) < FARTHEST;
  }

  private static long longest(DateUnit part) {
    return switch (part) {
      case MONTH -> 31 * DAY;
      case QUARTER -> 92 * DAY;
      case YEAR -> 366 * DAY;
      default -> (long) part.seconds();
    };
  }

  private static long shortest(DateUnit part) {
    return longest(part) - (part.variesInLength() ? 3 * DAY : 0);
  }
}
