package dev.sqlwright.catalog.rows;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file or a query result.
 *
 * @param line where it starts, counted from 1
 * @param fields by {@linkplain #fieldName normalised name}; a list is joined with commas
 */
public record Row(int line, Map<String, String> fields) {
  /** {@code Table Name}, {@code "TABLE_NAME"} and {@code table-name} are all {@code table_name}. */
  public static String fieldName(String written) {
    return clean(written.replace("\"", ""))
        .toLowerCase(Locale.ROOT)
        .replace(' ', '_')
        .replace('-', '_');
  }

  /** The text without its padding, which from a spreadsheet may be no-break spaces. */
  public static String clean(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isPadding(text.charAt(start))) {
      start++;
    }
    while (end > start && isPadding(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isPadding(char c) {
    return c <= ' ' || (c > '~' && (Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B'));
  }

  /** Whether it has the field, even an empty one. */
  public boolean has(String name) {
    return fields.containsKey(name);
  }

  public boolean has(List<String> names) {
    return !Collections.disjoint(fields.keySet(), names);
  }

  /** The field without its padding; null when it is blank. */
  public @Nullable String text(String name) {
    String value = fields.get(name);
    String text = value == null ? "" : clean(value);
    return text.isEmpty() ? null : text;
  }

  /** The first of these fields that is not blank. */
  public @Nullable String text(List<String> names) {
    for (String name : names) {
      String text = text(name);
      if (text != null) {
        return text;
      }
    }
    return null;
  }

  /** Like {@link #text}, but the words that exports write for NULL are blank too. */
  public @Nullable String value(String name) {
    String text = text(name);
    return text == null || (text.length() <= "(null)".length() && meansNull(text)) ? null : text;
  }

  public @Nullable String value(List<String> names) {
    for (String name : names) {
      String value = value(name);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  /** Whether the field is there, and spells true. */
  public boolean isTrue(String name) {
    String text = text(name);
    return text != null && Objects.requireNonNullElse(truth(text), false);
  }

  /** The flag that {@code text} spells; null when it spells none. */
  public static @Nullable Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "true", "1", "1.0", "1.0e0", "yes", "y", "on" -> Boolean.TRUE;
      case "f", "false", "0", "0.0", "0.0e0", "no", "n", "off" -> Boolean.FALSE;
      default -> null;
    };
  }

  private static boolean meansNull(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "null",
          "\\n",
          "(null)",
          "[null]",
          "<null>",
          "nan",
          "n/a",
          "#n/a",
          "<na>",
          "-",
          "\u2013",
          "\u2014" ->
          true;
      default -> text.equals("None") || text.equals("NA");
    };
  }
}
