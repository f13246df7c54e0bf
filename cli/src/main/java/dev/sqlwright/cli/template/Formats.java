package dev.sqlwright.cli.template;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's two ways of filling a string. Of a field's format, only zero padding is applied. */
final class Formats {
  private Formats() {}

  /** {@code '%s_%02d' % (a, b)}, and Go's printf. */
  static String percent(String text, Callable.Arguments arguments) {
    return fill(text, "(%)%|%(?:\\((\\w+)\\))?(0\\d)?[\\d.]*[sdifv]", arguments);
  }

  /** <code>'{}_{n:02d}'.format(a, n=b)</code>. */
  static String braces(String text, Callable.Arguments arguments) {
    return fill(text, "([{}])\\1|\\{(\\w+)?(?::(0\\d)?[^{}]*)?}", arguments);
  }

  /** The groups of {@code field} are a doubled sign, a name or position, and a padded width. */
  private static String fill(String text, String field, Callable.Arguments arguments) {
    StringBuilder filled = new StringBuilder();
    Matcher matcher = Pattern.compile(field).matcher(text);
    int next = 0;
    while (matcher.find()) {
      String name = matcher.group(2);
      String value =
          matcher.group(1) != null
              ? matcher.group(1)
              : name == null
                  ? arguments.text(next++)
                  : arguments.text(
                      name.matches("\\d{1,4}") ? Integer.parseInt(name) : Integer.MAX_VALUE, name);
      String width = matcher.group(3);
      matcher.appendReplacement(
          filled,
          Matcher.quoteReplacement(width == null ? value : padded(value, Integer.parseInt(width))));
      Budget.checkSize(filled.length());
    }
    return matcher.appendTail(filled).toString();
  }

  static String padded(String digits, long width) {
    Budget.checkSize(width);
    return "0".repeat((int) Math.max(0, width - digits.length())) + digits;
  }
}
