package dev.sqlwright.syntax;

import dev.sqlwright.dialect.Capability;

/** Recognises client-side parameters, whose first characters are otherwise operators. */
final class Parameters {
  private Parameters() {}

  /** The end of the parameter that starts at the current token, or -1. */
  static int end(Tokens in) {
    if (in.token == Token.DOLLAR_PARAMETER) {
      return in.end;
    }
    if (in.token == Token.PLACEHOLDER) {
      return -1;
    }
    int at = in.start;
    char second = in.charAt(at + 1);
    switch (in.charAt(at)) {
      case '?' -> {
        return at + 1;
      }
      case ':' -> {
        if (second == '\'' || second == '"') {
          int close = in.nameEnd(at + 2);
          return in.charAt(close) == second ? close + 1 : -1;
        }
        return nameAfter(in, at + 1);
      }
      case '@' -> {
        if (second == '`') {
          int close = in.nameEnd(at + 2);
          return in.charAt(close) == '`' ? close + 1 : -1;
        }
        return Characters.isDigit(second) ? -1 : nameAfter(in, second == '@' ? at + 2 : at + 1);
      }
      case '&' -> {
        return in.has(Capability.STAGES) ? nameAfter(in, at + 1) : -1;
      }
      case '%' -> {
        int letter = at + 1;
        if (second == '(') {
          int close = in.nameEnd(at + 2);
          letter = in.charAt(close) == ')' ? close + 1 : -1;
        }
        return in.charAt(letter) == 's' || in.charAt(letter) == 'd' ? in.nameEnd(letter) : -1;
      }
      default -> {
        return -1;
      }
    }
  }

  private static int nameAfter(Tokens in, int from) {
    int end = in.nameEnd(from);
    return end > from ? end : -1;
  }
}
