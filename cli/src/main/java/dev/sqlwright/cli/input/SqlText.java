package dev.sqlwright.cli.input;

import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;

/** Tells SQL given as an argument from the name of a file that is not there. */
public final class SqlText {
  private static final List<String> OPENINGS =
      List.of(
          "select ",
          "select*",
          "select(",
          "with ",
          "(select",
          "-- ",
          "/* ",
          "/*+",
          "{{",
          "{%",
          "{#",
          "truncate ",
          "call ");

  private SqlText() {}

  public static boolean looksLikeSql(String argument) {
    String text = argument.strip().toLowerCase(Locale.ROOT).replace('\t', ' ');
    if (text.indexOf('\n') >= 0 || text.endsWith(";")) {
      return true;
    }
    if (text.endsWith(".sql") && !text.startsWith("select *")) {
      return false;
    }
    for (String opening : OPENINGS) {
      if (text.startsWith(opening)) {
        return true;
      }
    }
    boolean likePath = text.indexOf('/') >= 0 || text.indexOf('\\') >= 0;
    boolean likeCode = text.indexOf('\'') >= 0 || text.indexOf('=') >= 0 || text.contains(" from ");
    return !text.startsWith("-")
        && new StringTokenizer(text).countTokens() >= 3
        && (likeCode || !likePath);
  }
}
