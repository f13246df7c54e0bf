package dev.sqlwright.estimate;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the bounds of a range roughly, to tell how wide it is. NaN means unknown. */
final class Constants {
  /** Stands for today. Any day will do for the distance between two bounds that both use it. */
  private static final double TODAY = 1e7;

  private static final Pattern DAY =
      Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?))?");

  private Constants() {}

  /** The distance from {@code low} to {@code high}; for dates and times, in days. */
  static double distance(Expr low, Expr high) {
    double from = value(low);
    double to = value(high);
    return isRelative(low, from) == isRelative(high, to) ? to - from : Double.NaN;
  }

  /** How many days before today {@code bound} is, if it is written relative to the clock. */
  static double daysAgo(Expr bound) {
    double value = value(bound);
    return isRelative(bound, value) ? TODAY - value : Double.NaN;
  }

  /** Whether the expression is a date or time, as far as its text shows. */
  static boolean isTime(Expr expr) {
    return Exprs.any(
        expr,
        part ->
            part instanceof Expr.Literal literal
                ? literal.kind() == Expr.Literal.Kind.STRING && !Double.isNaN(day(literal.value()))
                : isClock(part));
  }

  /** The value, unless it is written relative to the clock. */
  static double fixed(Expr expr) {
    double value = value(expr);
    return isRelative(expr, value) ? Double.NaN : value;
  }

  /** A number, or the day of a date or time. */
  static double value(String text) {
    double day = day(text);
    return Double.isNaN(day) ? number(text) : day;
  }

  static double value(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return value(literal.value());
    } else if (expr instanceof Expr.Cast cast) {
      return value(cast.value());
    } else if (expr instanceof Expr.Interval interval) {
      return days(interval);
    } else if (expr instanceof Expr.Call call) {
      return isClock(call) ? TODAY : value(call.name(), call.arguments());
    }
    return Double.NaN;
  }

  private static double value(String function, List<Expr> arguments) {
    if (arguments.size() == 2 && (function.equals("+") || function.equals("-"))) {
      double right = value(arguments.get(1));
      return value(arguments.get(0)) + (function.equals("+") ? right : -right);
    }
    if (arguments.size() == 1 && function.equals("-")) {
      return -value(arguments.get(0));
    }
    if (arguments.size() == 3 && (function.equals("dateadd") || function.equals("date_add"))) {
      Expr part = arguments.get(0);
      String unit =
          part instanceof Expr.Keyword keyword
              ? keyword.word()
              : part instanceof Expr.Literal literal ? literal.value() : "";
      return value(arguments.get(2)) + value(arguments.get(1)) * daysIn(unit);
    }
    return Double.NaN;
  }

  private static boolean isRelative(Expr expr, double value) {
    return !Double.isNaN(value) && Exprs.any(expr, Constants::isClock);
  }

  private static boolean isClock(Expr expr) {
    return expr instanceof Expr.Call call
        && switch (call.name()) {
          case "current_date", "current_timestamp", "getdate", "sysdate", "now" -> true;
          default -> false;
        };
  }

  private static double days(Expr.Interval interval) {
    if (interval.unit() != null) {
      return value(interval.amount()) * daysIn(interval.unit());
    }
    if (interval.amount() instanceof Expr.Literal literal && literal.value().indexOf(' ') > 0) {
      int space = literal.value().indexOf(' ');
      return number(literal.value().substring(0, space))
          * daysIn(literal.value().substring(space + 1));
    }
    return Double.NaN;
  }

  private static double daysIn(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "minute", "minutes" -> 1.0 / (24 * 60);
      case "hour", "hours" -> 1.0 / 24;
      case "d", "day", "days" -> 1;
      case "week", "weeks" -> 7;
      case "month", "months" -> 30;
      case "quarter", "quarters" -> 91;
      case "year", "years" -> 365;
      default -> Double.NaN;
    };
  }

  private static double day(String text) {
    Matcher parts = DAY.matcher(text);
    if (!parts.lookingAt()) {
      return Double.NaN;
    }
    try {
      LocalDate date =
          LocalDate.of(
              Integer.parseInt(parts.group(1)),
              Integer.parseInt(parts.group(2)),
              Integer.parseInt(parts.group(3)));
      int hour = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4));
      return date.toEpochDay() + hour / 24.0;
    } catch (DateTimeException notADate) {
      return Double.NaN;
    }
  }

  private static double number(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException notANumber) {
      return Double.NaN;
    }
  }
}
