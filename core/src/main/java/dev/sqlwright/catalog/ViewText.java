package dev.sqlwright.catalog;

import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.Locale;

/** What the stored text of a view says about its kind. Redshift keeps it nowhere else. */
public final class ViewText {
  private static final int ENOUGH = 200;

  private ViewText() {}

  public static boolean isMaterialized(String definition) {
    int start = 0;
    while (start < definition.length()) {
      if (Character.isWhitespace(definition.charAt(start))) {
        start++;
      } else if (definition.startsWith("--", start)) {
        start = after(definition, "\n", start);
      } else if (definition.startsWith("/*", start)) {
        start = after(definition, "*/", start);
      } else {
        break;
      }
    }
    String head = words(definition, start);
    return head.startsWith("create materialized view")
        || head.startsWith("create or replace materialized view");
  }

  public static boolean isLateBinding(String definition) {
    return words(definition, Math.max(0, definition.length() - ENOUGH))
        .contains("with no schema binding");
  }

  private static int after(String text, String end, int from) {
    int at = text.indexOf(end, from);
    return at < 0 ? text.length() : at + end.length();
  }

  private static String words(String text, int start) {
    Span rest = new Span(Source.of("", text), start, text.length());
    return rest.excerpt(ENOUGH).toLowerCase(Locale.ROOT);
  }
}
