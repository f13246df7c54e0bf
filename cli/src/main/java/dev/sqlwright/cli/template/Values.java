package dev.sqlwright.cli.template;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How Python prints, tests and iterates over a value. */
final class Values {
  private Values() {}

  static String text(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      StringJoiner joined =
          items instanceof Tuple
              ? new StringJoiner(", ", "(", ")")
              : new StringJoiner(", ", "[", "]");
      for (Object item : items) {
        joined.add(item instanceof String text ? "'" + text + "'" : text(item));
      }
      return joined.toString();
    }
    return value == null ? "" : value.toString();
  }

  static boolean isTrue(@Nullable Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    if (value instanceof String text) {
      return !text.isEmpty();
    }
    if (value instanceof Collection<?> items) {
      return !items.isEmpty();
    }
    return value instanceof Map<?, ?> map ? !map.isEmpty() : value != null;
  }

  /** A copy of the items, or of a mapping's keys. An unknown list has one unknown item. */
  static List<@Nullable Object> items(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return new ArrayList<>(items);
    }
    if (value instanceof Map<?, ?> map) {
      return new ArrayList<>(map.keySet());
    }
    if (value instanceof String text) {
      if (text.length() > Budget.MAX_ITEMS) {
        throw Budget.exceeded(Budget.MAX_ITEMS + " items in a list");
      }
      return new ArrayList<>(text.codePoints().mapToObj(Character::toString).toList());
    }
    if (value instanceof Placeholder) {
      return new ArrayList<>(List.of(value));
    }
    if (value == null) {
      return new ArrayList<>();
    }
    throw new TemplateError("'" + value + "' is not a list");
  }

  static boolean equal(@Nullable Object a, @Nullable Object b) {
    return (a instanceof Number && b instanceof Number) ? compare(a, b) == 0 : Objects.equals(a, b);
  }

  static int compare(@Nullable Object a, @Nullable Object b) {
    return a instanceof Number || b instanceof Number
        ? Double.compare(number(a).doubleValue(), number(b).doubleValue())
        : text(a).compareTo(text(b));
  }

  static long whole(@Nullable Object value) {
    return number(value).longValue();
  }

  static Number number(@Nullable Object value) {
    if (value instanceof Number number) {
      return number;
    } else if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    }
    throw new TemplateError("'" + text(value) + "' is not a number");
  }
}
