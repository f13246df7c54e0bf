package dev.sqlwright.cli.template;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Python's operators. What is computed from a placeholder is another placeholder. */
final class Operators {
  private Operators() {}

  static Object apply(String symbol, @Nullable Object left, @Nullable Object right) {
    boolean unknown = left instanceof Placeholder || right instanceof Placeholder;
    boolean text = left instanceof String || right instanceof String;
    if (symbol.equals("~") || (symbol.equals("+") && text)) {
      return Values.text(left) + Values.text(right);
    } else if (symbol.equals("==") || symbol.equals("!=")) {
      return Values.equal(left, right) == symbol.equals("==");
    } else if (symbol.equals("in")) {
      return contains(right, left);
    } else if (symbol.equals("%") && left instanceof String pattern) {
      return Formats.percent(pattern, Callable.Arguments.of(right));
    } else if (symbol.equals("+") && (left instanceof List<?> || right instanceof List<?>)) {
      List<@Nullable Object> both = Values.items(left);
      both.addAll(Values.items(right));
      return both;
    } else if (unknown) {
      return Placeholder.of(Values.text(left) + symbol + Values.text(right));
    } else if (symbol.startsWith("<") || symbol.startsWith(">")) {
      int order = Values.compare(left, right);
      return order == 0 ? symbol.endsWith("=") : (order < 0) == symbol.startsWith("<");
    } else if (symbol.equals("*") && (left instanceof String || left instanceof List<?>)) {
      return repeated(left, Math.max(0, Values.whole(right)));
    }
    return arithmetic(symbol, Values.number(left), Values.number(right));
  }

  /** An unknown list is taken to hold what is looked for, as a table usually has the column. */
  static boolean contains(@Nullable Object whole, @Nullable Object part) {
    if (whole instanceof String text) {
      return text.contains(Values.text(part));
    } else if (whole instanceof Map<?, ?> map) {
      return map.containsKey(Values.text(part));
    }
    for (Object item : Values.items(whole)) {
      if (item instanceof Placeholder || Values.equal(item, part)) {
        return true;
      }
    }
    return false;
  }

  private static Object repeated(Object value, long times) {
    Budget.checkSize(Math.min(times, Integer.MAX_VALUE) * (Values.text(value).length() + 1L));
    if (value instanceof String text) {
      return text.repeat((int) times);
    }
    List<@Nullable Object> all = new ArrayList<>();
    Collections.nCopies((int) times, Values.items(value)).forEach(all::addAll);
    return all;
  }

  private static Object arithmetic(String symbol, Number left, Number right) {
    if (right.doubleValue() == 0 && (symbol.contains("/") || symbol.equals("%"))) {
      throw new TemplateError("this divides by zero");
    }
    if (!(left instanceof Double || right instanceof Double || symbol.equals("/"))) {
      long a = left.longValue();
      long b = right.longValue();
      return switch (symbol) {
        case "+" -> a + b;
        case "-" -> a - b;
        case "*" -> a * b;
        case "//" -> Math.floorDiv(a, b);
        case "%" -> Math.floorMod(a, b);
        default -> (long) Math.pow((double) a, (double) b);
      };
    }
    double a = left.doubleValue();
    double b = right.doubleValue();
    return switch (symbol) {
      case "+" -> a + b;
      case "-" -> a - b;
      case "*" -> a * b;
      case "/" -> a / b;
      case "//" -> Math.floor(a / b);
      case "%" -> a - b * Math.floor(a / b);
      default -> Math.pow(a, b);
    };
  }

  static Object slice(
      @Nullable Object base, @Nullable Object start, @Nullable Object end, @Nullable Object step) {
    if (base instanceof Placeholder || start instanceof Placeholder || end instanceof Placeholder) {
      return Placeholder.of(
          Values.text(base) + "[" + Values.text(start) + "," + Values.text(end) + "]");
    }
    List<@Nullable Object> items = Values.items(base);
    long stride = step == null ? 1 : Values.whole(step);
    if (stride == 0) {
      throw new TemplateError("a slice's step cannot be zero");
    }
    long lowest = stride > 0 ? 0 : -1;
    long highest = lowest + items.size();
    long from = start == null ? (stride > 0 ? lowest : highest) : index(start, lowest, highest);
    long to = end == null ? (stride > 0 ? highest : lowest) : index(end, lowest, highest);
    List<@Nullable Object> taken = new ArrayList<>();
    for (long at = from; at >= 0 && (stride > 0 ? at < to : at > to); at += stride) {
      taken.add(items.get((int) at));
    }
    return base instanceof String ? Members.join("", taken) : taken;
  }

  private static long index(Object written, long lowest, long highest) {
    long index = Values.whole(written);
    return Math.max(lowest, Math.min(highest, index < 0 ? index + highest - lowest : index));
  }

  /** The tests that follow {@code is}. A placeholder is undefined and nothing else. */
  static boolean test(String name, @Nullable Object value, @Nullable Object other) {
    if (value instanceof Placeholder) {
      return name.equals("undefined");
    }
    return switch (name) {
      case "defined" -> value != null;
      case "undefined", "none" -> value == null;
      case "string" -> value instanceof String;
      case "number" -> value instanceof Number;
      case "integer" -> value instanceof Number && !(value instanceof Double);
      case "float" -> value instanceof Double;
      case "boolean" -> value instanceof Boolean;
      case "true", "false" -> Boolean.valueOf(name).equals(value);
      case "mapping" -> value instanceof Map<?, ?>;
      case "callable" -> value instanceof Callable;
      case "iterable", "sequence" ->
          value instanceof List<?> || value instanceof Map<?, ?> || value instanceof String;
      case "even", "odd" -> (Values.whole(value) % 2 == 0) == name.equals("even");
      case "divisibleby" -> Values.equal(apply("%", value, other), 0L);
      case "in" -> contains(other, value);
      case "==", "eq", "equalto", "sameas" -> Values.equal(value, other);
      case "!=", "ne" -> !Values.equal(value, other);
      case "<", "lt", "lessthan" -> Values.compare(value, other) < 0;
      case "<=", "le" -> Values.compare(value, other) <= 0;
      case ">", "gt", "greaterthan" -> Values.compare(value, other) > 0;
      case ">=", "ge" -> Values.compare(value, other) >= 0;
      default -> throw new TemplateError("unknown test '" + name + "'");
    };
  }
}
