package dev.sqlwright.history;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.List;

/** Names the BI tool or scheduler that marked a query with a comment. */
final class Clients {
  private record Mark(String text, String client) {}

  /** The first that occurs counts: dbt's mark, say, may quote a node named after a BI tool. */
  private static final List<Mark> MARKS =
      List.of(
          new Mark("\"app\": \"dbt\"", "dbt"),
          new Mark("\"app\":\"dbt\"", "dbt"),
          new Mark("Looker Query Context", "Looker"),
          new Mark("tableau-query-origins", "Tableau"),
          new Mark("Metabase::", "Metabase"),
          new Mark("partner: \"metabase\"", "Metabase"),
          new Mark("-- Metabase", "Metabase"),
          new Mark("modeanalytics.com/", "Mode"),
          new Mark("app.mode.com/", "Mode"),
          new Mark("Query Hash:", "Redash"),
          new Mark("query_hash:", "Redash"),
          new Mark("/* QuickSight", "QuickSight"));

  private Clients() {}

  /** Empty when there is no mark. */
  static String of(Source sql, Dialect dialect) {
    String text = sql.text();
    if (!text.contains("--") && !text.contains("/*")) {
      return "";
    }
    for (Mark mark : MARKS) {
      // Finding the comments takes a second pass of the lexer, so it comes last.
      if (text.contains(mark.text())) {
        for (Span comment : Parser.comments(sql, dialect)) {
          if (comment.text().contains(mark.text())) {
            return mark.client();
          }
        }
      }
    }
    return "";
  }
}
