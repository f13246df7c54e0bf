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
          "select'",
          "select\"",
          "with ",
          "(select",
          "( select",
          "((",
          "(with ",
          "-- ",
          "/* ",
          "/*+",
          "{{",
          "{%",
          "{#",
          "truncate ",
          "call ");

  /** Words that open a statement of three words or more, but may as well open a file's name. */
  private static final List<String> VERBS =
      List.of(
          "insert", "update", "delete", "merge", "create", "alter", "drop", "copy", "unload",
          "explain", "from", "values", "grant", "revoke", "set", "refresh", "vacuum", "analyze",
          "comment", "declare", "export", "load", "cache");

  private static final List<String> EXTENSIONS = List.of(".sql", ".txt", ".ddl", ".hql", ".j2");

  private SqlText() {}

  public static boolean looksLikeSql(String argument) {
    String text = argument.strip().toLowerCase(Locale.ROOT).replace('\t', ' ');
    if (text.indexOf('\n') >= 0 || text.endsWith(";")) {
      return true;
    }
    boolean opensLikeSql = false;
    for (String opening : OPENINGS) {
      opensLikeSql |= text.startsWith(opening);
    }
    boolean likeCode = text.indexOf('\'') >= 0 || text.indexOf('=') >= 0 || text.contains(" from ");
    if (EXTENSIONS.contains(text.substring(Math.max(0, text.lastIndexOf('.'))))) {
      return opensLikeSql && likeCode;
    }
    StringTokenizer words = new StringTokenizer(text);
    return opensLikeSql
        || (!text.startsWith("-")
            && words.countTokens() >= 3
            && (likeCode || VERBS.contains(words.nextToken())));
  }
}
