package dev.sqlwright.facts.date;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.facts.expression.Literals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A date function of any dialect, reduced to what it does to its one date argument. The same
 * reading serves to evaluate a constant and to undo a function around a column.
 */
public sealed interface DateCall {
  Expr date();

  /** The same moment in another type. */
  record Convert(Expr date) implements DateCall {}

  record Truncate(Expr date, DateUnit part) implements DateCall {}

  record Shift(Expr date, List<Amount> steps) implements DateCall {}

  /** A date made into text or a number. */
  record Format(Expr date, DatePattern pattern) implements DateCall {}

  /** Text made into a date. */
  record Parse(Expr date, DatePattern pattern) implements DateCall {}

  record Amount(long count, DateUnit part) {}

  /** Null when it is no date function that we know, or its other arguments are not constant. */
  static @Nullable DateCall of(Expr expr) {
    if (expr instanceof Expr.Cast cast) {
      return cast.type().kind() == SqlType.Kind.DATE
          ? new Truncate(cast.value(), DateUnit.DAY)
          : cast.type().kind() == SqlType.Kind.TIME ? null : new Convert(cast.value());
    }
    if (!(expr instanceof Expr.Call call) || call.arguments().isEmpty()) {
      return null;
    }
    List<Expr> arguments = call.arguments();
    Expr first = arguments.get(0);
    Expr last = arguments.get(arguments.size() - 1);
    boolean alone = arguments.size() == 1;
    return switch (call.builtin()) {
      case DATE, FROM_ISO8601_DATE ->
          arguments.size() < 3 ? new Truncate(first, DateUnit.DAY) : null;
      case TO_DATE, TRY_TO_DATE -> alone ? new Truncate(first, DateUnit.DAY) : parse(first, last);
      case TO_TIMESTAMP, TO_TIMESTAMP_NTZ, DATE_PARSE, PARSE_DATETIME, STR_TO_DATE ->
          alone ? new Convert(first) : parse(first, last);
      case PARSE_DATE, PARSE_TIMESTAMP -> alone ? null : parse(arguments.get(1), first);
      case TIMESTAMP, DATETIME, FROM_ISO8601_TIMESTAMP, AT_TIME_ZONE, TO_ISO8601 ->
          arguments.size() < 3 ? new Convert(first) : null;
      case CONVERT_TIMEZONE -> new Convert(last);
      case TO_CHAR, TO_VARCHAR, DATE_FORMAT, STRFTIME ->
          alone ? new Convert(first) : format(first, last);
      case FORMAT_DATE, FORMAT_TIMESTAMP, FORMAT_DATETIME ->
          alone
              ? null
              : Literals.text(first) == null
                  ? format(first, last)
                  : format(arguments.get(1), first);
      case YEAR -> new Format(first, DatePattern.YEAR);
      case EXTRACT, DATE_PART, DATEPART, PGDATE_PART -> extract(first, last);
      case TRUNC, DATE_TRUNC, TIMESTAMP_TRUNC, DATETIME_TRUNC -> truncate(arguments);
      case ADD_MONTHS -> shift(first, steps(last, DateUnit.MONTH), 1);
      case DATEADD, DATE_ADD, TIMESTAMPADD, TIMESTAMP_ADD, DATETIME_ADD, TIMEADD ->
          arguments.size() == 3
              ? shift(last, steps(arguments.get(1), DateCall.period(first)), 1)
              : shift(first, steps(last, DateUnit.DAY), 1);
      case DATE_SUB, TIMESTAMP_SUB, DATETIME_SUB, MINUS ->
          alone ? null : shift(first, steps(last, DateUnit.DAY), -1);
      case PLUS -> {
        List<Amount> leading = steps(first, DateUnit.DAY);
        yield alone
            ? null
            : leading == null
                ? shift(first, steps(last, DateUnit.DAY), 1)
                : shift(last, leading, 1);
      }
      default -> null;
    };
  }

  /**
   * The {@linkplain DateUnit#isPeriod period} that an argument names, as a bare word or as text.
   */
  static @Nullable DateUnit period(Expr argument) {
    String word = Literals.word(argument);
    return word == null ? null : periodNamed(word);
  }

  private static @Nullable DateUnit periodNamed(String word) {
    DateUnit unit = DateUnit.named(word);
    return unit != null && unit.isPeriod() ? unit : null;
  }

  private static @Nullable DateCall extract(Expr part, Expr date) {
    if ("date".equals(Literals.word(part))) {
      return new Truncate(date, DateUnit.DAY);
    }
    return DateCall.period(part) == DateUnit.YEAR ? new Format(date, DatePattern.YEAR) : null;
  }

  private static @Nullable DateCall truncate(List<Expr> arguments) {
    if (arguments.size() == 1) {
      return new Truncate(arguments.get(0), DateUnit.DAY);
    }
    DateUnit leading = DateCall.period(arguments.get(0));
    if (leading != null) {
      return new Truncate(arguments.get(1), leading);
    }
    DateUnit trailing = DateCall.period(arguments.get(1));
    // Only BigQuery puts a bare WEEK last, and its weeks start on Sunday.
    if (arguments.get(1) instanceof Expr.Keyword keyword
        && keyword.word().equals(DateUnit.WEEK.word())) {
      trailing = DateUnit.WEEK_FROM_SUNDAY;
    }
    return trailing == null ? null : new Truncate(arguments.get(0), trailing);
  }

  private static @Nullable DateCall parse(Expr text, Expr format) {
    DatePattern pattern = pattern(format);
    return pattern == null ? null : new Parse(text, pattern);
  }

  private static @Nullable DateCall format(Expr date, Expr format) {
    DatePattern pattern = pattern(format);
    return pattern == null || !pattern.isChronological() ? null : new Format(date, pattern);
  }

  private static @Nullable DatePattern pattern(Expr format) {
    String text = Literals.text(format);
    return text == null ? null : DatePattern.of(text);
  }

  private static @Nullable DateCall shift(Expr date, @Nullable List<Amount> steps, long factor) {
    return steps == null ? null : new Shift(date, times(steps, factor));
  }

  private static List<Amount> times(List<Amount> steps, long factor) {
    List<Amount> scaled = new ArrayList<>(steps.size());
    for (Amount step : steps) {
      scaled.add(new Amount(step.count() * factor, step.part()));
    }
    return scaled;
  }

  /** An interval in any spelling, or a bare number of {@code unit}. */
  static @Nullable List<Amount> steps(Expr amount, @Nullable DateUnit unit) {
    Double count = Literals.number(amount);
    if (count != null) {
      return unit == null || count % 1 != 0 ? null : List.of(new Amount(count.longValue(), unit));
    } else if (amount instanceof Expr.Interval interval) {
      String text = Literals.text(interval.amount());
      String written = interval.unit();
      if (text != null) {
        // A unit after the text cuts off the finer ones in it: '36 hours 1' DAY is one day.
        return written == null
            ? steps(text)
            : Literals.number(text.strip()) == null ? null : steps(text + " " + written);
      }
      return written == null ? null : steps(interval.amount(), periodNamed(written));
    } else if (amount instanceof Expr.Cast cast && cast.type().isPlainInterval()) {
      String text = Literals.text(cast.value());
      return text == null ? null : steps(text);
    } else if (amount instanceof Expr.Call call && call.is(Builtin.TIMES)) {
      for (int side = 0; side < 2 && call.arguments().size() == 2; side++) {
        Double factor = Literals.number(call.arguments().get(side));
        List<Amount> steps = factor == null ? null : steps(call.arguments().get(1 - side), null);
        if (factor != null && steps != null && factor % 1 == 0) {
          return times(steps, factor.longValue());
        }
      }
    }
    return null;
  }

  /** Text such as {@code 7 days} or {@code 1 month -2day}. */
  private static @Nullable List<Amount> steps(String text) {
    List<Amount> steps = new ArrayList<>(1);
    int at = 0;
    while (at < text.length()) {
      int start = at;
      while (at < text.length() && !Character.isLetter(text.charAt(at))) {
        at++;
      }
      Double count = Literals.number(text.substring(start, at).replace(',', ' ').strip());
      start = at;
      while (at < text.length() && Character.isLetter(text.charAt(at))) {
        at++;
      }
      DateUnit part = periodNamed(text.substring(start, at));
      if (count == null || count % 1 != 0 || part == null) {
        return null;
      }
      steps.add(new Amount(count.longValue(), part));
    }
    return steps;
  }
}
