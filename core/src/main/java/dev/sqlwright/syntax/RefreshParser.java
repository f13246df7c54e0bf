package dev.sqlwright.syntax;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.lexer.SyntaxError;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import org.jspecify.annotations.Nullable;

/** Reads a REFRESH MATERIALIZED VIEW, which scripts otherwise pass over. */
public final class RefreshParser {
  private RefreshParser() {}

  /** The view that WITH NO DATA leaves unreadable; null for any other statement. */
  public static @Nullable Name emptiedView(Span statement, Dialect dialect) {
    Grammar grammar = new Grammar(Source.of("", statement.text()), dialect);
    Tokens in = grammar.in;
    try {
      in.next();
      if (!in.accept("refresh materialized view")) {
        return null;
      }
      Name view = grammar.names.tableName();
      return in.at("with no data") ? view : null;
    } catch (SyntaxError otherKind) {
      return null;
    }
  }
}
