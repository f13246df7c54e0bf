package dev.sqlwright.cli.template;

import dev.sqlwright.text.Span;

/**
 * A piece of a template.
 *
 * @param content what stands between the braces, without white space and trim signs at its ends
 * @param quoted whether it stands in an SQL string or comment, where braces may be plain text
 */
record Mark(Kind kind, Span span, String content, boolean quoted) {
  enum Kind {
    TEXT,
    /** Between double braces. */
    EXPRESSION,
    /** Between a brace and a percent sign. */
    TAG
  }

  /** The first word: {@code if} in {@code if x}. */
  String keyword() {
    int end = 0;
    while (end < content.length() && Names.isNamePart(content.charAt(end))) {
      end++;
    }
    return content.substring(0, end);
  }

  /** What follows the first word. */
  String rest() {
    return content.substring(keyword().length()).strip();
  }
}
