package dev.sqlwright.syntax.lexer;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms of string literal: where one ends, and what it holds. */
public final class StringLiterals {
  private StringLiterals() {}

  /** The offset of the opening quote if the word from start to stop is a prefix, or -1. */
  static int quoteAfterPrefix(String text, int start, int stop, Dialect dialect) {
    if (stop - start > 2) {
      return -1;
    }
    if (isUnicode(text, start) || text.regionMatches(true, start, "u&\"", 0, 3)) {
      return start + 2;
    }
    char quote = text.charAt(stop);
    if (quote != '\'' && !(quote == '"' && dialect.has(Capability.DOUBLE_QUOTED_STRINGS))) {
      return -1;
    }
    return switch (text.substring(start, stop).toLowerCase(Locale.ROOT)) {
      case "e", "n", "b", "x" -> stop;
      case "r", "rb", "br" -> dialect.has(Capability.RAW_STRINGS) ? stop : -1;
      default -> -1;
    };
  }

  /** The offset after the closing quote, or -1. */
  static int end(String text, byte[] bytes, int start, int open, Dialect dialect) {
    byte quote = bytes[open];
    int width = quoteWidth(text, open, dialect);
    boolean raw = hasPrefix(text, start, open, 'r');
    // A raw string keeps its backslashes, but BigQuery still lets one protect a quote.
    boolean backslashes =
        raw ? dialect.has(Capability.TRIPLE_QUOTED_STRINGS) : escapes(text, start, open, dialect);
    for (int i = open + width; i < bytes.length; i++) {
      byte c = bytes[i];
      if (c == quote) {
        boolean doubled = i + 1 < bytes.length && bytes[i + 1] == quote;
        if (width == 1 && !doubled) {
          return i + 1;
        }
        if (width == 1) {
          i++;
        } else if (doubled && i + 2 < bytes.length && bytes[i + 2] == quote) {
          return i + 3;
        }
      } else if (c == '\\' && backslashes) {
        i++;
      }
    }
    return -1;
  }

  public static boolean isBytes(String text, int start) {
    int open = openingQuote(text, start);
    return hasPrefix(text, start, open, 'b') || hasPrefix(text, start, open, 'x');
  }

  public static boolean isNational(String text, int start) {
    return text.regionMatches(true, start, "n'", 0, 2);
  }

  public static boolean isUnicode(String text, int start) {
    return text.regionMatches(true, start, "u&'", 0, 3);
  }

  /**
   * What a {@code U&'...'} holds: its escape goes before four digits, a plus and six, or itself.
   */
  public static String withoutUnicodeEscapes(String content, String escape) {
    String mark = Pattern.quote(escape);
    return Pattern.compile(
            mark + "(?:" + mark + "|(\\p{XDigit}{4}|\\+(?:0\\p{XDigit}|10)\\p{XDigit}{4}))")
        .matcher(content)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? escape
                        : Character.toString(Integer.parseInt(found.group(1), 16))));
  }

  /** What the literal from start to end holds. */
  public static String value(String text, int start, int end, Dialect dialect) {
    if (text.charAt(start) == '\'') {
      String content = text.substring(start + 1, end - 1);
      if (content.indexOf('\'') < 0 && content.indexOf('\\') < 0) {
        return content;
      }
    }
    return decode(text, start, end, dialect, new int[0]);
  }

  /** What the literal holds, as a source whose positions lead back into the literal. */
  public static Source content(Source source, int start, int end, Dialect dialect) {
    int[] origins = new int[end - start];
    String value = decode(source.text(), start, end, dialect, origins);
    return source.derive(value, offset -> origins[offset]);
  }

  /** Unless it is empty, {@code origins} gets the offset that each character came from. */
  private static String decode(String text, int start, int end, Dialect dialect, int[] origins) {
    int open = openingQuote(text, start);
    char quote = text.charAt(open);
    int width =
        quote == '$' ? text.indexOf('$', open + 1) + 1 - open : quoteWidth(text, open, dialect);
    boolean backslashes =
        quote != '$' && !hasPrefix(text, start, open, 'r') && escapes(text, start, open, dialect);
    int stop = end - width;
    StringBuilder value = new StringBuilder(stop - open);
    for (int i = open + width; i < stop; ) {
      int origin = i;
      int length = value.length();
      char c = text.charAt(i);
      if (c == '\\' && backslashes) {
        i = appendEscape(text, i + 1, stop, dialect, value);
      } else {
        value.append(c);
        i += c == quote && width == 1 ? 2 : 1;
      }
      for (; origins.length > 0 && length < value.length(); length++) {
        origins[length] = origin;
      }
    }
    if (origins.length > 0) {
      origins[value.length()] = stop;
    }
    return value.toString();
  }

  /** Appends what the escape after a backslash means, and gives the offset after it. */
  private static int appendEscape(
      String text, int at, int stop, Dialect dialect, StringBuilder to) {
    char c = text.charAt(at);
    int radix = c >= '0' && c <= '7' ? 8 : 16;
    int digits = radix == 8 ? 3 : c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    int first = radix == 8 ? at : at + 1;
    int last = first;
    long code = 0;
    while (last < Math.min(stop, first + digits)
        && Character.digit(text.charAt(last), radix) >= 0) {
      code = code * radix + Character.digit(text.charAt(last++), radix);
    }
    if (last > first && code <= Character.MAX_CODE_POINT) {
      to.appendCodePoint((int) code);
      return last;
    }
    if ((c == '%' || c == '_') && dialect.has(Capability.HIVE_QUERIES)) {
      to.append('\\');
    }
    int control = "bfnrt".indexOf(c);
    to.append(control < 0 ? c : "\b\f\n\r\t".charAt(control));
    return at + 1;
  }

  private static int openingQuote(String text, int start) {
    int open = start;
    while (Characters.isLetter(text.charAt(open)) || text.charAt(open) == '&') {
      open++;
    }
    return open;
  }

  private static int quoteWidth(String text, int open, Dialect dialect) {
    char quote = text.charAt(open);
    boolean triple =
        open + 2 < text.length()
            && text.charAt(open + 1) == quote
            && text.charAt(open + 2) == quote
            && dialect.has(Capability.TRIPLE_QUOTED_STRINGS);
    return triple ? 3 : 1;
  }

  private static boolean escapes(String text, int start, int open, Dialect dialect) {
    return dialect.has(Capability.BACKSLASH_ESCAPES) || hasPrefix(text, start, open, 'e');
  }

  private static boolean hasPrefix(String text, int start, int open, char letter) {
    for (int i = start; i < open; i++) {
      if (Character.toLowerCase(text.charAt(i)) == letter) {
        return true;
      }
    }
    return false;
  }
}
