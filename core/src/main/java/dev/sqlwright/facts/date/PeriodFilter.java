package dev.sqlwright.facts.date;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A filter such as {@code DATE_TRUNC('month', sold_at) = '2024-03-01'}, which names periods of a
 * date column. Zone maps see only bounds on the bare column, and those can say exactly the same.
 */
public final class PeriodFilter {
  /** TO_CHAR knows {@code MM} and {@code mm}, and prints {@code Mm} as it is. */
  private static final Pattern MIXED_CASE = Pattern.compile("[A-Z][a-z]|[a-z][A-Z]");

  private final Expr.ColumnRef column;
  private final DateUnit period;

  /** What makes a date of a label such as 2024 or '2024-03'; null when the values are dates. */
  private final @Nullable String labelEnding;

  private PeriodFilter(Expr.ColumnRef column, DateUnit period, @Nullable String labelEnding) {
    this.column = column;
    this.period = period;
    this.labelEnding = labelEnding;
  }

  /** The atom as bounds on its bare column, or null when we cannot prove such a form. */
  public static @Nullable Expr asBounds(Expr atom) {
    List<Expr> bounds = new ArrayList<>();
    for (Expr.Compare compare : Conditions.comparisons(atom)) {
      boolean valueFirst = Exprs.columns(compare.left()).isEmpty();
      PeriodFilter filter = of(valueFirst ? compare.right() : compare.left());
      Comparison operator = valueFirst ? compare.operator().mirrored() : compare.operator();
      if (filter == null
          || !filter.add(operator, valueFirst ? compare.left() : compare.right(), atom, bounds)) {
        return null;
      }
    }
    return bounds.isEmpty() ? null : Exprs.and(bounds, atom.span());
  }

  /** The column that the expression cuts to its day, if it does only that. */
  public static Expr.@Nullable ColumnRef dayOf(Expr expr) {
    PeriodFilter filter = of(expr);
    return (filter != null && filter.period == DateUnit.DAY && filter.labelEnding == null)
        ? filter.column
        : null;
  }

  private static @Nullable PeriodFilter of(Expr tested) {
    Expr year = withoutRounding(tested);
    if (year instanceof Expr.Call call
        && call.arguments().size() == 2
        && DateCall.of(year) instanceof DateCall.Format format
        && DateCall.period(call.arguments().get(0)) == DateUnit.YEAR
        && format.date() == call.arguments().get(1)) {
      return of(format.date(), DateUnit.YEAR, "-01-01");
    } else if (tested instanceof Expr.Call call
        && call.is(Builtin.TO_CHAR)
        && call.arguments().size() == 2) {
      Expr date = call.arguments().get(0);
      String fields = Literals.text(call.arguments().get(1));
      if (fields == null || MIXED_CASE.matcher(fields).find()) {
        return null;
      }
      return switch (fields.toUpperCase(Locale.ROOT)) {
        case "YYYY" -> of(date, DateUnit.YEAR, "-01-01");
        case "YYYY-MM" -> of(date, DateUnit.MONTH, "-01");
        case "YYYY-MM-DD" -> of(date, DateUnit.DAY, "");
        default -> null;
      };
    }
    boolean plain =
        tested instanceof Expr.Cast
            || (tested instanceof Expr.Call call
                && call.arguments().size() == (call.is(Builtin.DATE_TRUNC) ? 2 : 1));
    return (plain && DateCall.of(tested) instanceof DateCall.Truncate truncate)
        ? of(truncate.date(), truncate.part(), null)
        : null;
  }

  private static @Nullable PeriodFilter of(
      Expr date, DateUnit period, @Nullable String labelEnding) {
    Expr bare =
        (date instanceof Expr.Cast cast
                && cast.type().kind() == SqlType.Kind.TIMESTAMP
                && !cast.type().roundsSeconds())
            ? cast.value()
            : date;
    return (bare instanceof Expr.ColumnRef ref && ref.type().isZoneless() && !period.isBelowDay())
        ? new PeriodFilter(ref, period, labelEnding)
        : null;
  }

  /** BI tools write {@code CAST(TRUNC(EXTRACT(YEAR FROM day)) AS INTEGER)}. */
  private static Expr withoutRounding(Expr expr) {
    boolean keepsWholeNumbers =
        (expr instanceof Expr.Cast && expr.type().isInteger())
            || (expr instanceof Expr.Call call
                && call.arguments().size() == 1
                && call.is(Builtin.TRUNC, Builtin.FLOOR));
    return keepsWholeNumbers ? withoutRounding(Exprs.children(expr).get(0)) : expr;
  }

  private boolean add(Comparison operator, Expr value, Expr atom, List<Expr> bounds) {
    LocalDate day =
        labelEnding == null
            ? midnight(value)
            : value instanceof Expr.Literal label ? parse(label.value() + labelEnding) : null;
    if (day == null || !operator.isStrict() || operator == Comparison.NOT_EQUAL) {
      return false;
    }
    LocalDate start = period.truncate(day.atStartOfDay()).toLocalDate();
    LocalDate next = period.add(start.atStartOfDay(), 1).toLocalDate();
    LocalDate firstFrom = start.equals(day) ? start : next;
    if (operator != Comparison.LESS && operator != Comparison.LESS_OR_EQUAL) {
      bounds.add(
          bound(
              Comparison.GREATER_OR_EQUAL,
              operator == Comparison.GREATER ? next : firstFrom,
              atom));
    }
    if (operator != Comparison.GREATER && operator != Comparison.GREATER_OR_EQUAL) {
      bounds.add(bound(Comparison.LESS, operator == Comparison.LESS ? firstFrom : next, atom));
    }
    return true;
  }

  private Expr bound(Comparison operator, LocalDate day, Expr atom) {
    String sql = "'" + day + "'";
    Span written = new Span(Source.of("bound", sql), 0, sql.length());
    Expr value =
        new Expr.Literal(Expr.Literal.Kind.STRING, day.toString(), SqlType.UNKNOWN, written);
    return new Expr.Compare(operator, column, value, atom.span());
  }

  private static @Nullable LocalDate midnight(Expr value) {
    Expr written =
        (value instanceof Expr.Cast cast && cast.type().isZoneless()) ? cast.value() : value;
    return (written instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.STRING)
        ? parse(literal.value().replaceFirst(" 00:00:00(\\.0+)?$", ""))
        : null;
  }

  private static @Nullable LocalDate parse(String text) {
    try {
      LocalDate day = LocalDate.parse(text);
      // Outside these years, the period's ends would not be written with four digits.
      return (day.getYear() > 1000 && day.getYear() < 9999 && day.toString().equals(text))
          ? day
          : null;
    } catch (DateTimeParseException notADate) {
      return null;
    }
  }
}
