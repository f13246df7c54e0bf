package dev.sqlwright.facts.condition;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates the comparisons of constants that every engine and collation agrees on. */
public final class Constants {
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern SHORT_NUMBER = Pattern.compile("-?\\d{1,6}(\\.\\d{1,2})?");

  /**
   * Such as 'none' or 'n/a', which is no spelling of an interval or address, and has no padding.
   */
  private static final Pattern PLAIN_LABEL = Pattern.compile("[A-Za-z_ /]*[A-Za-z_]|\\d{0,6}");

  private Constants() {}

  /** True, false, or null when the condition is no such comparison. */
  public static @Nullable Boolean truth(Expr condition) {
    if (condition instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.BOOLEAN) {
      return Boolean.valueOf(literal.value());
    } else if (condition instanceof Expr.Not not) {
      return not(truth(not.operand()));
    } else if (condition instanceof Expr.Compare compare
        && (compare.operator() == Comparison.EQUAL || compare.operator() == Comparison.NOT_EQUAL)) {
      Boolean equal =
          compare.left() instanceof Expr.ColumnRef
              ? null
              : isAmong(compare.left(), List.of(compare.right()));
      return compare.operator() == Comparison.EQUAL ? equal : not(equal);
    } else if (condition instanceof Expr.Compare compare && compare.operator().isStrict()) {
      return isOrdered(compare.left(), compare.operator(), compare.right());
    } else if (condition instanceof Expr.Between between) {
      return isBetween(between);
    } else if (condition instanceof Expr.Call call && call.is(Builtin.LIKE)) {
      return isLike(call.arguments());
    } else if (condition instanceof Expr.InList in) {
      Boolean listed = isAmong(in.value(), in.items());
      return in.negated() ? not(listed) : listed;
    }
    return null;
  }

  /**
   * Whether {@link #truth} still holds of a string that is given this type. As an INTERVAL 'P1D' is
   * 'PT24H', a CHAR drops its trailing blanks, and a user's collation may ignore punctuation. True
   * of a value that is no string.
   */
  public static boolean readsAsWritten(Expr value, SqlType type) {
    Expr.Literal text = literal(value);
    if (text == null || text.kind() != Expr.Literal.Kind.STRING) {
      return true;
    }
    return !type.collation().mayForbidSearch()
        && switch (type.kind()) {
          case VARCHAR, BOOLEAN -> true;
          case UNKNOWN -> PLAIN_LABEL.matcher(text.value()).matches();
          // With no length, it may be PostgreSQL's "char", which keeps one letter.
          case CHAR -> type.size() > 0 && !text.value().endsWith(" ");
          default -> false;
        };
  }

  private static @Nullable Boolean not(@Nullable Boolean truth) {
    return truth == null ? null : !truth;
  }

  private static @Nullable Boolean isOrdered(Expr left, Comparison operator, Expr right) {
    if (left.getClass() != right.getClass()) {
      return null;
    }
    BigDecimal a = inOrder(left);
    BigDecimal b = inOrder(right);
    return (a == null || b == null) ? null : operator.holds(a.compareTo(b));
  }

  /** A date as a number, or a short plain number. */
  private static @Nullable BigDecimal inOrder(Expr value) {
    if (value instanceof Expr.Cast cast
        && cast.type().kind() == SqlType.Kind.DATE
        && cast.value() instanceof Expr.Literal day) {
      return DAY.matcher(day.value()).matches()
          ? new BigDecimal(day.value().replace("-", ""))
          : null;
    }
    return (value instanceof Expr.Literal number
            && number.kind() == Expr.Literal.Kind.NUMBER
            && SHORT_NUMBER.matcher(number.value()).matches())
        ? new BigDecimal(number.value())
        : null;
  }

  private static @Nullable Boolean isBetween(Expr.Between between) {
    Boolean above = isOrdered(between.value(), Comparison.GREATER_OR_EQUAL, between.low());
    Boolean below = isOrdered(between.value(), Comparison.LESS_OR_EQUAL, between.high());
    return (above == null || below == null) ? null : (above && below) != between.negated();
  }

  /** Only that a word does not begin as the pattern asks; a match could depend on the collation. */
  private static @Nullable Boolean isLike(List<Expr> operands) {
    boolean differ =
        operands.size() == 2
            && operands.get(0) instanceof Expr.Literal text
            && operands.get(1) instanceof Expr.Literal pattern
            && text.kind() == Expr.Literal.Kind.STRING
            && isWord(pattern.value())
            && (text.value().isEmpty() || isWord(text.value()))
            && !text.value().regionMatches(true, 0, pattern.value(), 0, 1);
    return differ ? false : null;
  }

  private static @Nullable Boolean isAmong(Expr value, List<Expr> items) {
    Expr.Literal ours = literal(value);
    if (ours == null) {
      return null;
    }
    for (Expr item : items) {
      Expr.Literal theirs = literal(item);
      if (theirs == null || theirs.kind() != ours.kind()) {
        return null;
      } else if (ours.value().equals(theirs.value())) {
        return true;
      } else if (!clearlyDiffer(ours.value(), theirs.value())) {
        return null;
      }
    }
    return false;
  }

  // '1.0' may be '1', 'a ' may be 'A', and '2024-1-1' may be '2024-01-01'.
  private static boolean clearlyDiffer(String a, String b) {
    return (isWord(a) && isWord(b) && !meaning(a).equals(meaning(b)))
        || (isPlainInteger(a) && isPlainInteger(b));
  }

  /** Beside a boolean or a date, 't' is 'yes', and 'Jan 1 2024' is 'January 1 2024'. */
  private static String meaning(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    if ("true".startsWith(lower) || "yes".startsWith(lower) || lower.equals("on")) {
      return "true";
    } else if ("false".startsWith(lower) || "no".startsWith(lower) || "off".startsWith(lower)) {
      return "false";
    }
    return lower.matches("now|today|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\\d.*")
        ? "today"
        : lower;
  }

  private static boolean isWord(String text) {
    return !text.isEmpty()
        && Character.isLetter(text.charAt(0))
        && !text.endsWith(" ")
        && text.chars().allMatch(c -> c < 128);
  }

  private static boolean isPlainInteger(String text) {
    return text.equals("0")
        || (!text.isEmpty()
            && text.charAt(0) != '0'
            && text.chars().allMatch(c -> c >= '0' && c <= '9'));
  }

  private static Expr.@Nullable Literal literal(Expr expr) {
    if (expr instanceof Expr.Cast cast
        && cast.type().kind() == SqlType.Kind.VARCHAR
        && cast.value() instanceof Expr.Literal text
        && text.kind() == Expr.Literal.Kind.STRING) {
      int room = cast.type().size() == 0 ? 256 : cast.type().size();
      return text.value().getBytes(StandardCharsets.UTF_8).length <= room ? text : null;
    }
    return expr instanceof Expr.Literal literal && literal.kind() != Expr.Literal.Kind.NULL
        ? literal
        : null;
  }
}
