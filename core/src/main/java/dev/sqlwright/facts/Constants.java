package dev.sqlwright.facts;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the comparisons of constants that every engine and collation agrees on. */
final class Constants {
  private Constants() {}

  /** True, false, or null when the condition is no such comparison. */
  static @Nullable Boolean truth(Expr condition) {
    if (condition instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.BOOLEAN) {
      return Boolean.valueOf(literal.value());
    } else if (condition instanceof Expr.Not not) {
      Boolean operand = truth(not.operand());
      return operand == null ? null : !operand;
    } else if (condition instanceof Expr.Compare compare
        && (compare.operator() == Comparison.EQUAL || compare.operator() == Comparison.NOT_EQUAL)) {
      return isAmong(
          compare.left(), List.of(compare.right()), compare.operator() == Comparison.NOT_EQUAL);
    } else if (condition instanceof Expr.Compare compare) {
      Double left = Literals.number(compare.left());
      Double right = left == null ? null : Literals.number(compare.right());
      return (left == null || right == null)
          ? null
          : compare.operator().holds(left.compareTo(right));
    } else if (condition instanceof Expr.Compare compare && compare.operator().isStrict()) {
      return isOrdered(compare);
    } else if (condition instanceof Expr.InList in) {
      return isAmong(in.value(), in.items(), in.negated());
    }
    return null;
  }

  private static @Nullable Boolean isOrdered(Expr.Compare compare) {
    if (!(compare.left() instanceof Expr.Literal left
        && isSmallInteger(left)
        && compare.right() instanceof Expr.Literal right
        && isSmallInteger(right))) {
      return null;
    }
    int order = Integer.compare(Integer.parseInt(left.value()), Integer.parseInt(right.value()));
    return switch (compare.operator()) {
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      default -> order >= 0;
    };
  }

  /** Small enough to keep its value in every numeric type, REAL included. */
  private static boolean isSmallInteger(Expr.Literal literal) {
    return literal.kind() == Expr.Literal.Kind.NUMBER
        && literal.value().length() < 8
        && isPlainInteger(literal.value());
  }

  private static @Nullable Boolean isAmong(Expr value, List<Expr> items, boolean negated) {
    Expr.Literal ours = literal(value);
    if (ours == null) {
      return null;
    }
    for (Expr item : items) {
      Expr.Literal theirs = literal(item);
      if (theirs == null || theirs.kind() != ours.kind()) {
        return null;
      } else if (ours.value().equals(theirs.value())) {
        return !negated;
      } else if (!clearlyDiffer(ours.value(), theirs.value())) {
        return null;
      }
    }
    return negated;
  }

  // '1.0' may be '1', 'a ' may be 'A', and '2024-1-1' may be '2024-01-01'.
  private static boolean clearlyDiffer(String a, String b) {
    return (isWord(a) && isWord(b) && !a.equalsIgnoreCase(b))
        || (isPlainInteger(a) && isPlainInteger(b));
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
