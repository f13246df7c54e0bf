package dev.sqlwright.syntax.grammar;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.lexer.Characters;
import dev.sqlwright.syntax.lexer.Parameters;
import dev.sqlwright.syntax.lexer.StringLiterals;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.lexer.Word;
import dev.sqlwright.syntax.tree.ColumnList;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Names, dotted names, column lists and aliases. */
public final class NameParser {
  private final Tokens in;

  NameParser(Tokens in) {
    this.in = in;
  }

  public boolean atName() {
    return switch (in.token.use) {
      case FREE, CLAUSE -> true;
      case STRUCTURAL -> !in.dialect.reserves(in.word.lower);
      case RESERVED -> false;
      case NOT_A_WORD ->
          in.token == Token.QUOTED_NAME || in.token == Token.PLACEHOLDER || atBracketedName();
    };
  }

  private boolean atBracketedName() {
    return in.token == Token.OPEN_BRACKET && in.has(Capability.BRACKET_NAMES);
  }

  public Identifier identifier() {
    return identifier("a name");
  }

  public Identifier identifier(String what) {
    if (!atName()) {
      throw in.expected(what);
    }
    return take();
  }

  /** A name in a place where even a reserved word can be nothing else. */
  public Identifier label() {
    return in.token.isWord() ? take() : identifier();
  }

  /** Consumes the current token, which is a word or a name. */
  public Identifier take() {
    if (in.token == Token.OPEN_BRACKET) {
      return bracketed();
    }
    Word word = in.word;
    Identifier name =
        new Identifier(word.text, word.lower, in.token == Token.QUOTED_NAME, in.start, in.end);
    in.next();
    return name;
  }

  private Identifier bracketed() {
    int start = in.start;
    int close = start;
    while (in.charAt(close) != ']') {
      if (in.charAt(++close) == '\0'
          || in.charAt(close) == '['
          || Characters.isLineBreak(in.charAt(close))) {
        throw in.error("this bracketed name is never closed");
      }
    }
    in.ascend();
    in.skipTo(close + 1);
    return ImpliedNodes.identifier(in.text.substring(start + 1, close), true, start, close + 1);
  }

  /** Consumes the text up to an offset as one name, whatever tokens it would make. */
  private Identifier takeUpTo(int end) {
    int start = in.start;
    in.skipTo(end);
    return ImpliedNodes.identifier(in.text.substring(start, end), false, start, end);
  }

  /** The part after a dot, which may be {@code 2024_sales} or {@code $1}. */
  public Identifier part() {
    if (in.token == Token.NUMBER && Characters.isDigit(in.charAt(in.start))) {
      return takeUpTo(in.nameEnd(in.start));
    }
    return in.token == Token.DOLLAR_PARAMETER ? takeUpTo(in.end) : label();
  }

  /** Adds a name, or each of the parts that one pair of backticks holds. */
  public void addParts(Identifier name, List<Identifier> parts) {
    String text = name.text();
    if (!name.quoted() || !in.has(Capability.DASHED_TABLE_NAMES) || text.indexOf('.') < 0) {
      parts.add(name);
      return;
    }
    int before = parts.size();
    int offset = name.start() + 1;
    boolean lowerCase = text.equals(name.lower());
    for (int from = 0; from < text.length(); ) {
      int to = partEnd(text, from);
      if (to > from) {
        String part = text.substring(from, to);
        String lower = lowerCase ? part : part.toLowerCase(Locale.ROOT);
        parts.add(new Identifier(part, lower, true, offset + from, offset + to));
      }
      from = to + 1;
    }
    if (parts.size() == before) {
      parts.add(name);
    }
  }

  /** A dot inside a placeholder separates nothing. */
  private static int partEnd(String text, int from) {
    int braces = 0;
    int i = from;
    for (char c; i < text.length() && ((c = text.charAt(i)) != '.' || braces > 0); i++) {
      braces += c == '{' ? 1 : c == '}' ? -1 : 0;
    }
    return i;
  }

  /** A dotted name of a column or of anything else that is not a table. */
  public Name name() {
    int start = in.start;
    List<Identifier> parts = new ArrayList<>(2);
    parts.add(identifier());
    while (in.accept(Token.DOT)) {
      parts.add(part());
    }
    return new Name(parts, start, in.previousEnd);
  }

  /** What follows COLLATE. */
  public String collation() {
    return in.token == Token.STRING ? string() : name().text();
  }

  public Name tableName() {
    int start = in.start;
    if (in.at("identifier") && in.peek() == Token.OPEN) {
      return indirectName();
    }
    Identifier first = firstTablePart();
    if (in.isGlued() && in.has(Capability.DISTRIBUTION_KEYS) && in.atOperator("@")) {
      first = inNamespace(first);
    }
    if (!first.quoted() && in.token != Token.DOT && in.token != Token.RANGE_DOTS) {
      return new Name(List.of(first), start, in.previousEnd);
    }
    List<Identifier> parts = new ArrayList<>(3);
    addParts(first, parts);
    while (in.accept(Token.DOT) || in.accept(Token.RANGE_DOTS)) {
      addParts(laterTablePart(), parts);
    }
    return new Name(parts, start, in.previousEnd);
  }

  /** Redshift's {@code database@namespace}. */
  private Identifier inNamespace(Identifier database) {
    in.next();
    String text = database.text() + "@" + label().text();
    return ImpliedNodes.identifier(text, database.quoted(), database.start(), in.previousEnd);
  }

  /** The table after ONLY, which may stand in parentheses. */
  public Name tableAfterOnly() {
    if (!in.accept(Token.OPEN)) {
      return tableName();
    }
    Name name = tableName();
    in.expect(Token.CLOSE);
    return name;
  }

  public List<Name> tableNames() {
    List<Name> names = new ArrayList<>();
    do {
      names.add(in.accept(Token.ONLY) ? tableAfterOnly() : tableName());
      in.accept(Token.STAR);
    } while (in.accept(Token.COMMA));
    return names;
  }

  private Identifier firstTablePart() {
    int end = unusualPartEnd();
    if (end > 0) {
      return takeUpTo(end);
    }
    // The `default` of `default.events` and the `order` of `order.lines` are schemas.
    boolean schema = in.token.isWord() && in.charAt(in.end) == '.';
    boolean unreserved = in.token == Token.CASE && in.has(Capability.STAGES);
    return schema || unreserved ? part() : identifier("a table name");
  }

  private Identifier laterTablePart() {
    int end = unusualPartEnd();
    return end > 0 ? takeUpTo(end) : part();
  }

  /** The end of a parameter or a dashed name that stands for a part of a table's name, or -1. */
  private int unusualPartEnd() {
    if (!in.token.isWord()) {
      int parameterEnd = Parameters.end(in);
      if (parameterEnd > 0) {
        return parameterEnd;
      }
    }
    if (in.token != Token.QUOTED_NAME && in.has(Capability.DASHED_TABLE_NAMES)) {
      int end = dashedEnd();
      if (end > in.end && in.token != Token.OPEN_BRACE) {
        return end;
      }
    }
    return -1;
  }

  private static boolean isJoiner(char c) {
    return c == '-' || c == ':';
  }

  /**
   * The end of {@code my-project-1}, the {@code com:project} after a domain, or {@code events_*}.
   */
  private int dashedEnd() {
    int end = in.nameEnd(in.start);
    while (end > in.start && isJoiner(in.charAt(end)) && in.nameEnd(end + 1) > end + 1) {
      end = in.nameEnd(end + 1);
    }
    return end > in.start && in.charAt(end) == '*' ? end + 1 : end;
  }

  /** {@code IDENTIFIER('db.t')} or {@code TABLE('db.t')}. A computed name stands as its text. */
  public Name indirectName() {
    int start = in.start;
    in.next();
    return indirectNameAfterKeyword(start);
  }

  public Name indirectNameAfterKeyword(int start) {
    in.expect(Token.OPEN);
    int from = in.start;
    List<Identifier> parts = new ArrayList<>();
    if (in.token == Token.STRING && in.peek() == Token.CLOSE) {
      for (String part : string().split("\\.", -1)) {
        boolean quoted = part.length() > 2 && "\"`".indexOf(part.charAt(0)) >= 0;
        String text = quoted ? part.substring(1, part.length() - 1) : part;
        parts.add(ImpliedNodes.identifier(text, quoted, from, in.previousEnd));
      }
    } else {
      do {
        int parameterEnd = Parameters.end(in);
        if (parameterEnd > 0 || in.token == Token.STRING) {
          in.skipTo(Math.max(parameterEnd, in.end));
        } else {
          name();
        }
      } while (in.accept(Token.CONCATENATE));
      parts.add(
          ImpliedNodes.identifier(
              in.text.substring(from, in.previousEnd), false, from, in.previousEnd));
    }
    in.expect(Token.CLOSE);
    return new Name(parts, start, in.previousEnd);
  }

  /** Consumes a string literal and gives its value. */
  public String string() {
    if (in.token != Token.STRING) {
      throw in.expected("a string");
    }
    String value = StringLiterals.value(in.text, in.start, in.end, in.dialect);
    in.next();
    return value;
  }

  /** {@code a, b}. */
  public List<Identifier> identifiers() {
    List<Identifier> names = new ArrayList<>();
    do {
      names.add(identifier());
    } while (in.accept(Token.COMMA));
    return names;
  }

  /** {@code a} or {@code (a, b)}. */
  public List<Identifier> oneOrList() {
    return in.token == Token.OPEN ? columnList().names() : List.of(identifier());
  }

  /** {@code (a, b)}. Of {@code a.field} or {@code a[1]} in an INSERT, it keeps the column. */
  public ColumnList columnList() {
    int start = in.start;
    in.expect(Token.OPEN);
    List<Identifier> names = new ArrayList<>();
    do {
      Name name = name();
      names.add(in.has(Capability.RETURNING) ? name.parts().get(0) : name.last());
      while (in.accept(Token.OPEN_BRACKET)) {
        while (in.token == Token.NUMBER || in.token == Token.COLON) {
          in.next();
        }
        in.expect(Token.CLOSE_BRACKET);
      }
    } while (in.accept(Token.COMMA)
        && !(in.token == Token.CLOSE && in.has(Capability.TRAILING_COMMAS)));
    in.closeList();
    return new ColumnList(names, start, in.previousEnd);
  }

  public @Nullable ColumnList optionalColumnList() {
    return in.token == Token.OPEN ? columnList() : null;
  }

  /** {@code [AS] name}, if it is here. */
  public @Nullable Identifier alias() {
    if (in.token == Token.AS) {
      in.next();
      if (in.token.use == Token.Use.RESERVED && !endsAlias(in.peek())) {
        throw in.expected("an alias");
      }
      return in.token == Token.STRING && in.has(Capability.HIVE_QUERIES) ? stringAlias() : label();
    }
    return atBareAlias() ? take() : null;
  }

  private Identifier stringAlias() {
    int start = in.start;
    return ImpliedNodes.identifier(string(), true, start, in.previousEnd);
  }

  public boolean atBareAlias() {
    return switch (in.token.use) {
      case FREE -> true;
      case RESERVED -> false;
      case NOT_A_WORD -> in.token == Token.QUOTED_NAME || in.token == Token.PLACEHOLDER;
      case CLAUSE, STRUCTURAL ->
          (endsAlias(in.peek()) || atJoinedAlias()) && atName() && !isNeverLast(in.token);
    };
  }

  /** TABLE, where it is not reserved, before a word that can only follow a FROM item. */
  private boolean atJoinedAlias() {
    return in.token == Token.TABLE
        && switch (in.peek()) {
          case JOIN,
              LEFT,
              RIGHT,
              FULL,
              INNER,
              CROSS,
              NATURAL,
              USING,
              UNION,
              LIMIT,
              HAVING,
              QUALIFY ->
              true;
          default -> false;
        };
  }

  /** At the end of a statement these are an unfinished clause, or they close a block. */
  private boolean isNeverLast(Token word) {
    return switch (word) {
      case LIMIT, END, QUALIFY, LIKE, LEFT, RIGHT -> {
        Token following = in.peek();
        yield following == Token.SEMICOLON || following == Token.END_OF_INPUT;
      }
      default -> false;
    };
  }

  private static boolean endsAlias(Token following) {
    return switch (following) {
      case COMMA, CLOSE, SEMICOLON, END_OF_INPUT, FROM, WHERE, ON, GROUP, ORDER, PIPE -> true;
      default -> false;
    };
  }
}
