package dev.sqlwright.cli.template;

import java.util.List;

/** The tokens of a Jinja expression, read one at a time. */
final class ExpressionTokens {
  private static final List<String> PAIRS = List.of("==", "!=", "<=", ">=", "//", "**");

  private final String text;
  private int end;

  /** As written; empty at the end. */
  private String token = "";

  ExpressionTokens(String text) {
    this.text = text;
    take();
  }

  String peek() {
    return token;
  }

  boolean accept(String expected) {
    boolean found = token.equals(expected);
    if (found) {
      take();
    }
    return found;
  }

  void expect(String expected) {
    if (!accept(expected)) {
      throw unexpected();
    }
  }

  TemplateError unexpected() {
    return new TemplateError(
        "this is not a template expression: "
            + (token.isEmpty() ? "it ends too soon" : "found '" + token + "'"));
  }

  boolean atName() {
    return !token.isEmpty() && Names.isNamePart(token.charAt(0)) && !atNumber();
  }

  boolean atNumber() {
    return !token.isEmpty() && Character.isDigit(token.charAt(0));
  }

  boolean atString() {
    return token.startsWith("'") || token.startsWith("\"");
  }

  String name() {
    if (!atName()) {
      throw unexpected();
    }
    return take();
  }

  Object number() {
    String digits = token.replace("_", "");
    try {
      Object number =
          digits.contains(".") || digits.contains("e")
              ? Double.valueOf(digits)
              : (Object) Long.valueOf(digits);
      take();
      return number;
    } catch (NumberFormatException e) {
      throw unexpected();
    }
  }

  /** The value of a string. As in Python, a backslash that escapes nothing stays. */
  String string() {
    String quoted = take();
    StringBuilder value = new StringBuilder();
    for (int i = 1; i < quoted.length() - 1; i++) {
      int escape = quoted.charAt(i) == '\\' ? "ntr\\'\"".indexOf(quoted.charAt(i + 1)) : -1;
      value.append(escape < 0 ? quoted.charAt(i) : "\n\t\r\\'\"".charAt(escape));
      i += escape < 0 ? 0 : 1;
    }
    return value.toString();
  }

  String take() {
    String taken = token;
    int start = end;
    while (start < text.length() && Character.isWhitespace(text.charAt(start))) {
      start++;
    }
    end = start == text.length() ? start : endOfToken(start);
    token = text.substring(start, end);
    return taken;
  }

  private int endOfToken(int start) {
    char first = text.charAt(start);
    int at = start + 1;
    if (first == '\'' || first == '"') {
      while (at < text.length() && text.charAt(at) != first) {
        at += text.charAt(at) == '\\' ? 2 : 1;
      }
      if (at >= text.length()) {
        throw new TemplateError("this is not a template expression: a string is never closed");
      }
      return at + 1;
    } else if (!Names.isNamePart(first)) {
      return at < text.length() && PAIRS.contains(text.substring(start, at + 1)) ? at + 1 : at;
    }
    // In "rows.0.1" the digits are two positions.
    boolean fraction = Character.isDigit(first) && !token.equals(".");
    while (at < text.length()
        && (Names.isNamePart(text.charAt(at)) || (fraction && isDecimalPoint(at)))) {
      at++;
    }
    return at;
  }

  private boolean isDecimalPoint(int at) {
    return text.charAt(at) == '.'
        && at + 1 < text.length()
        && Character.isDigit(text.charAt(at + 1));
  }
}
