package dev.sqlwright.cli.io;

import java.util.ArrayList;
import java.util.List;

/** Rows of text in aligned columns. */
public final class TextTable {
  private static final String GAP = "  ";

  private final List<String[]> rows = new ArrayList<>();
  private final boolean[] toTheRight;
  private final int[] widths;

  /** A heading that starts with {@code >} puts its column to the right, as for numbers. */
  public TextTable(String... headings) {
    toTheRight = new boolean[headings.length];
    widths = new int[headings.length];
    String[] plain = new String[headings.length];
    for (int i = 0; i < headings.length; i++) {
      toTheRight[i] = headings[i].startsWith(">");
      plain[i] = headings[i].substring(toTheRight[i] ? 1 : 0);
    }
    row(plain);
  }

  /** A whole number with thousands separators. */
  public static String count(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  public void row(String... cells) {
    String[] line = new String[cells.length];
    for (int i = 0; i < cells.length; i++) {
      line[i] = cells[i].replace('\n', ' ').replace('\t', ' ');
      widths[i] = Math.max(widths[i], width(line[i]));
    }
    rows.add(line);
  }

  public void print(Printer out) {
    out.line(Style.BOLD, format(rows.get(0)));
    for (String[] row : rows.subList(1, rows.size())) {
      out.line(format(row));
    }
  }

  private String format(String[] cells) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.length; i++) {
      String padding = " ".repeat(widths[i] - width(cells[i]));
      line.append(toTheRight[i] ? padding + cells[i] : cells[i] + padding).append(GAP);
    }
    return line.toString().stripTrailing();
  }

  /** Chinese, Japanese and Korean characters take two cells of a terminal. */
  public static int width(String text) {
    int width = text.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      width += (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) ? 1 : 0;
    }
    return width;
  }
}
