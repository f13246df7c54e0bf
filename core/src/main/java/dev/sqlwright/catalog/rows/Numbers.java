package dev.sqlwright.catalog.rows;

import java.math.BigDecimal;

/**
 * Reads the numbers of one file, as spreadsheets in any region write them: 2,000,000 or 2.000.000
 * or 2 000 000 or 2e6.
 */
public final class Numbers {
  /** What a field holds, which often settles whether 1.234 has a fraction. */
  public enum Range {
    COUNT,
    PERCENTAGE,
    ANY
  }

  private static final int GROUP = 3;
  private static final int MOST_DIGITS = 18;

  private boolean commaMayBeDecimal;
  private boolean sawDecimalPoint;
  private boolean sawDecimalComma;

  /** Semicolons between cells are the habit of regions that write decimal commas. */
  public void separatedBy(char separator) {
    commaMayBeDecimal = separator == ';';
  }

  /** Notes which decimal mark a number of the file proves, if any. */
  public void learnFrom(String text) {
    char mark = provenMark(compact(text));
    sawDecimalPoint |= mark == '.';
    sawDecimalComma |= mark == ',';
  }

  /**
   * The value of {@code text}.
   *
   * @throws NumberFormatException with the end of a sentence that starts with the value
   */
  public BigDecimal parse(String text, Range range) {
    String number = compact(text);
    char mark = provenMark(number);
    if (mark == 0 && (number.indexOf('.') >= 0 || number.indexOf(',') >= 0)) {
      mark = likelyMark(number, range);
    }
    String grouping = mark == ',' ? "." : ",";
    int lastGroup = number.lastIndexOf(grouping);
    int fraction = number.indexOf(mark);
    if (lastGroup >= 0 && (fraction < 0 ? number.length() : fraction) - lastGroup != GROUP + 1) {
      throw new NumberFormatException("is not a number");
    }
    BigDecimal value;
    try {
      value = new BigDecimal(number.replace(grouping, "").replace(',', '.'));
    } catch (NumberFormatException e) {
      throw new NumberFormatException("is not a number");
    }
    if ((long) value.precision() - value.scale() > MOST_DIGITS) {
      throw new NumberFormatException("is too large");
    }
    return value;
  }

  private char likelyMark(String number, Range range) {
    char seen = number.indexOf('.') >= 0 ? '.' : ',';
    char other = seen == '.' ? ',' : '.';
    if (range == Range.PERCENTAGE) {
      return seen;
    }
    if (range == Range.COUNT && !number.endsWith("000")) {
      return other;
    }
    if (sawDecimalPoint != sawDecimalComma) {
      return sawDecimalPoint ? '.' : ',';
    }
    if (commaMayBeDecimal || (range == Range.COUNT && seen == '.')) {
      throw new NumberFormatException(
          "may have a thousands separator or a fraction; write it without the separator");
    }
    return '.';
  }

  /** The decimal mark that this spelling leaves no doubt about, or 0. */
  private static char provenMark(String number) {
    int point = number.lastIndexOf('.');
    int comma = number.lastIndexOf(',');
    int last = Math.max(point, comma);
    if (last < 0) {
      return 0;
    }
    char seen = number.charAt(last);
    if (point >= 0 && comma >= 0) {
      return seen;
    }
    if (number.indexOf(seen) != last) {
      return seen == '.' ? ',' : '.';
    }
    int first = number.startsWith("-") || number.startsWith("+") ? 1 : 0;
    boolean couldGroup =
        number.length() - last == GROUP + 1
            && last > first
            && last - first <= GROUP
            && number.charAt(first) != '0'
            && number.indexOf('e') < 0;
    return couldGroup ? 0 : seen;
  }

  private static String compact(String text) {
    StringBuilder kept = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isSpaceChar(c) && "_'\u2019%".indexOf(c) < 0) {
        kept.append(c == '\u2212' ? '-' : Character.toLowerCase(c));
      }
    }
    return kept.toString();
  }
}
