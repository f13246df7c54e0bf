package dev.sqlwright.syntax.expression;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.TypeSystem;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.grammar.NameParser;
import dev.sqlwright.syntax.lexer.Characters;
import dev.sqlwright.syntax.lexer.Parameters;
import dev.sqlwright.syntax.lexer.StringLiterals;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.DataType;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Expression.Literal;
import dev.sqlwright.syntax.tree.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What operators combine: names, literals and bracketed forms, with their prefixes and suffixes.
 */
public final class OperandParser {
  private final Grammar grammar;
  private final Tokens in;

  public OperandParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  public Expression operand() {
    int start = in.start;
    Expression primary = primary();
    return switch (in.token) {
      case DOT, DOUBLE_COLON, OPEN_BRACKET, COLON, OPEN, SIGIL ->
          new SuffixParser(grammar, in).suffixes(primary, start);
      default -> primary;
    };
  }

  public Expression primary() {
    return switch (in.token) {
      case WORD, QUOTED_NAME -> named();
      case NUMBER -> number(in.start);
      case STRING -> stringOperand();
      case OPEN -> parenthesized();
      default -> keywordOrSymbol();
    };
  }

  private Expression keywordOrSymbol() {
    return switch (in.token) {
      case CASE -> caseExpression();
      case NULL -> constant(Literal.Kind.NULL);
      case TRUE, FALSE -> constant(Literal.Kind.BOOLEAN);
      case NOT -> prefix("not", Precedence.NOT);
      case DASH, PLUS -> signed();
      case EXISTS -> exists();
      case INTERVAL -> new LiteralParser(grammar, in).interval();
      case BARE_FUNCTION -> bareFunction();
      case ARRAY, STRUCT -> new LiteralParser(grammar, in).constructor();
      case OPEN_BRACKET ->
          in.has(Capability.BRACKET_ARRAYS)
              ? new LiteralParser(grammar, in).array(in.start)
              : other();
      case OPEN_BRACE -> new LiteralParser(grammar, in).braces();
      case DEFAULT -> in.peek() == Token.DOT ? named() : constant(Literal.Kind.DEFAULT);
      case PRIOR, CONNECT_BY_ROOT ->
          in.has(Capability.CONNECT_BY) && startsValue(in.peek())
              ? prefix(in.word.lower, Precedence.ZONE)
              : named();
      case APPROXIMATE -> approximate();
      case QUALIFIED_OPERATOR -> qualifiedPrefix();
      case PLACEHOLDER ->
          in.peek() == Token.DOT || in.peek() == Token.OPEN ? named() : parameter(in.end);
      case DOLLAR_PARAMETER ->
          in.has(Capability.STAGES) && Characters.isDigit(in.charAt(in.start + 1))
              ? ImpliedNodes.column(grammar.names.part())
              : parameter(in.end);
      case WITH -> in.peek() == Token.OPEN ? new SpecialFormParser(grammar, in).with() : other();
      case LEFT, RIGHT, LIKE, IS -> in.peek() == Token.OPEN ? named() : other();
      case STAR ->
          in.text.startsWith("**", in.start)
                  || (in.has(Capability.HIVE_QUERIES) && in.charAt(in.previousEnd - 1) == '(')
              ? grammar.calls.spreadOrExpression()
              : other();
      default -> other();
    };
  }

  private Expression other() {
    if (grammar.names.atName() || (in.token.isWord() && atQualifier())) {
      return named();
    }
    int parameterEnd = Parameters.end(in);
    if (parameterEnd > 0) {
      return parameter(parameterEnd);
    }
    if (in.token == Token.OPERATOR) {
      return in.atOperator("!") && in.has(Capability.HIVE_QUERIES)
          ? prefix("not", Precedence.NOT)
          : prefix(in.tokenText(), Precedence.SUM);
    }
    throw in.expected("an expression");
  }

  private boolean atQualifier() {
    return in.charAt(in.end) == '.' && in.peek() == Token.DOT;
  }

  /** Whether a token starts a value and cannot follow one. */
  public static boolean startsValue(Token token) {
    return token.use == Token.Use.FREE
        || token == Token.QUOTED_NAME
        || token == Token.OPEN
        || token == Token.PLACEHOLDER;
  }

  /** A column, a call, {@code t.*} or a typed literal. */
  Expression named() {
    Identifier first = grammar.names.take();
    return switch (in.token) {
      case DOT -> qualified(first);
      case OPEN ->
          atOuterJoinMark()
              ? lone(first)
              : first.quoted() ? dotted(first) : grammar.calls.call(first.lower(), first.start());
      case COMMA, CLOSE, AS, EQUAL, FROM, AND, IS, IN, THEN, DESC, ASC -> lone(first);
      default -> beforeOtherToken(first);
    };
  }

  /** {@code t.a} is most of what is parsed, so it goes without a growing list. */
  private Expression qualified(Identifier table) {
    char initial = in.charAt(in.end);
    boolean plain = initial == '"' || Characters.isLetter(initial);
    if (!plain
        || grammar.inRowPattern
        || (table.quoted() && in.has(Capability.DASHED_TABLE_NAMES))) {
      return dotted(table);
    }
    in.next();
    Identifier column = grammar.names.label();
    return switch (in.token) {
      case DOT, RANGE_DOTS, OPEN, STRING, OPERATOR ->
          dotted(new ArrayList<>(List.of(table, column)), table.start());
      default -> column(List.of(table, column), table.start());
    };
  }

  private Expression lone(Identifier name) {
    return name.quoted() && in.has(Capability.DASHED_TABLE_NAMES)
        ? dotted(name)
        : column(List.of(name), name.start());
  }

  /** A few words mean something else before certain tokens. */
  private Expression beforeOtherToken(Identifier first) {
    Token following = in.token;
    if (following == Token.FOR && first.lower().equals("collation") && in.accept(Token.FOR)) {
      return grammar.calls.call("collation for", first.start());
    }

    if (following == Token.STRING || LiteralParser.mayStartType(first.lower())) {
      Expression literal = new LiteralParser(grammar, in).typed(first);
      if (literal != null) {
        return literal;
      }
    }
    if (following == Token.OVER && in.has(Capability.MATCH_RECOGNIZE) && startsValue(in.peek())) {
      // A measure of the window's row pattern.
      return grammar.calls.modified(
          first.lower(), List.of(), Expression.Call.Modifiers.NONE, first.start());
    }
    if (following == Token.OPERATOR && atMethod()) {
      return method(first.start());
    }
    if (grammar.inRowPattern && startsValue(following) && isPatternScope(first.lower())) {
      return named();
    }
    return following == Token.RANGE_DOTS ? dotted(first) : lone(first);
  }

  private static boolean isPatternScope(String word) {
    return word.equals("final") || word.equals("running");
  }

  private Expression dotted(Identifier first) {
    List<Identifier> parts = new ArrayList<>(3);
    grammar.names.addParts(first, parts);
    return dotted(parts, first.start());
  }

  private Expression dotted(List<Identifier> parts, int start) {
    NameParser names = grammar.names;
    while (in.token == Token.DOT || (in.token == Token.RANGE_DOTS && in.has(Capability.STAGES))) {
      int end = in.previousEnd;
      in.next();
      if (in.token == Token.STAR) {
        Expression qualifier = new Expression.ColumnRef(parts, false, start, end);
        return grammar.stars.star(grammar.inRowPattern ? null : qualifier, start);
      }
      names.addParts(names.part(), parts);
    }
    if (in.token == Token.OPEN && !atOuterJoinMark()) {
      Expression call = grammar.calls.call(functionName(parts), start);
      boolean stored =
          parts.get(parts.size() - 1).quoted() && in.dialect.typeSystem() == TypeSystem.REDSHIFT;
      return stored ? StoredSpellings.asExtract(call, in.text) : call;
    }
    if (in.token == Token.OPERATOR && atMethod()) {
      return method(start);
    }
    if (in.token == Token.STRING && parts.get(0).lower().equals("pg_catalog")) {
      DataType type = grammar.types.typeAfter(parts.get(parts.size() - 1).lower(), start);
      return new Expression.Cast(string(), type, false, start, in.previousEnd);
    }
    boolean patternVariable = grammar.inRowPattern && parts.size() > 1;
    return column(patternVariable ? parts.subList(1, parts.size()) : parts, start);
  }

  /** Odd parts keep their quotes, or {@code "is true"()} would pass for the operator. */
  static String functionName(List<Identifier> parts) {
    StringJoiner name = new StringJoiner(".");
    for (Identifier part : parts) {
      String lower = part.lower();
      boolean odd =
          part.quoted()
              && (lower.isEmpty()
                  || !Characters.isNamePart(lower.charAt(0))
                  || lower.contains(" "));
      name.add(odd ? '"' + lower + '"' : lower);
    }
    return name.toString();
  }

  private boolean atMethod() {
    return in.has(Capability.STAGES) && in.atOperator("!");
  }

  /** Snowflake's {@code instance!method(x)}. */
  private Expression method(int start) {
    in.next();
    grammar.names.label();
    return grammar.calls.call(
        in.text.substring(start, in.previousEnd).toLowerCase(Locale.ROOT), start);
  }

  private Expression column(List<Identifier> parts, int start) {
    Set<String> variables = grammar.variables;
    boolean variable = !variables.isEmpty() && variables.contains(parts.get(0).lower());
    return new Expression.ColumnRef(parts, variable, start, in.previousEnd);
  }

  boolean atOuterJoinMark() {
    char inside = in.charAt(in.end);
    return (inside == '+' || inside == ' ') && in.peek() == Token.PLUS && in.peek(2) == Token.CLOSE;
  }

  private Expression parenthesized() {
    int start = in.start;
    List<Expression> items = grammar.expressions.parenthesizedList();
    if (items.isEmpty() && in.token != Token.ARROW) {
      throw in.error(in.previousEnd - 1, in.previousEnd, "expected an expression, found `)`");
    }
    return items.size() == 1
        ? items.get(0)
        : ImpliedNodes.function("row", items, start, in.previousEnd);
  }

  private Expression number(int start) {
    String digits = in.text.substring(in.start, in.end);
    in.next();
    return new Literal(Literal.Kind.NUMBER, digits, start, in.previousEnd);
  }

  private Expression signed() {
    int start = in.start;
    boolean negative = in.token == Token.DASH;
    in.next();
    // `-1::text` casts first, and `-2 ^ 2` negates first.
    if (negative && in.token == Token.NUMBER && in.peek() != Token.DOUBLE_COLON) {
      String digits = "-" + in.tokenText();
      in.next();
      return new Literal(Literal.Kind.NUMBER, digits, start, in.previousEnd);
    }
    return prefixed(negative ? "-" : "+", Precedence.ZONE + 1, start);
  }

  /** PostgreSQL's {@code N'text'} is a CHAR, whose trailing blanks do not count. */
  private Expression stringOperand() {
    int start = in.start;
    Literal text = string();
    if (in.dialect.typeSystem() != TypeSystem.POSTGRES
        || !StringLiterals.isNational(in.text, start)) {
      return text;
    }
    DataType type = new DataType("bpchar", List.of(), List.of(), start, start + 1);
    return new Expression.Cast(text, type, false, start, in.previousEnd);
  }

  public Literal string() {
    int start = in.start;
    String value = grammar.names.string();
    boolean bytes = in.charAt(start) != '\'' && StringLiterals.isBytes(in.text, start);
    if (in.token == Token.STRING) {
      value = withAdjacentStrings(value);
    }
    String escape = in.token == Token.WORD && in.accept("uescape") ? grammar.names.string() : "\\";
    if (StringLiterals.isUnicode(in.text, start)) {
      value = StringLiterals.withoutUnicodeEscapes(value, escape);
    }
    return new Literal(
        bytes ? Literal.Kind.BYTES : Literal.Kind.STRING, value, start, in.previousEnd);
  }

  private String withAdjacentStrings(String first) {
    StringBuilder joined = new StringBuilder(first);
    while (in.token == Token.STRING
        && (in.has(Capability.DOUBLE_QUOTED_STRINGS) || in.startsLine())) {
      joined.append(grammar.names.string());
    }
    return joined.toString();
  }

  private Expression constant(Literal.Kind kind) {
    Literal literal = new Literal(kind, in.token.text, in.start, in.end);
    in.next();
    return literal;
  }

  private Expression parameter(int end) {
    int start = in.start;
    in.skipTo(end);
    return new Expression.Parameter(in.text.substring(start, end), start, end);
  }

  private Expression prefix(String name, int precedence) {
    int start = in.start;
    in.next();
    return prefixed(name, precedence, start);
  }

  private Expression prefixed(String name, int precedence, int start) {
    in.descend();
    Expression operand = grammar.expressions.expression(precedence);
    in.ascend();
    return ImpliedNodes.operator(name, List.of(operand), start, in.previousEnd);
  }

  private Expression qualifiedPrefix() {
    if (in.peek() != Token.OPEN) {
      return named();
    }
    int start = in.start;
    return prefixed(grammar.expressions.qualifiedOperatorName(), Precedence.SUM, start);
  }

  private Expression caseExpression() {
    int start = in.start;
    in.descend();
    in.next();
    Expression operand = in.token == Token.WHEN ? null : grammar.expression();
    List<Expression.Case.When> arms = new ArrayList<>(2);
    do {
      in.expect(Token.WHEN);
      Expression condition = grammar.expression();
      in.expect(Token.THEN);
      arms.add(new Expression.Case.When(condition, grammar.expression()));
    } while (in.token == Token.WHEN);
    Expression otherwise = in.accept(Token.ELSE) ? grammar.expression() : null;
    if (in.token != Token.END) {
      throw in.expected(otherwise == null ? "WHEN, ELSE or END" : "END");
    }
    in.ascend();
    in.next();
    return new Expression.Case(operand, arms, otherwise, start, in.previousEnd);
  }

  /** EXISTS of a query, or Spark's function of an array and a lambda. */
  private Expression exists() {
    if (in.peek() != Token.OPEN) {
      return named();
    }
    int start = in.start;
    Expression call = named();
    if (call instanceof Expression.Call exists && exists.arguments().size() == 1) {
      if (exists.arguments().get(0) instanceof Expression.Subquery subquery) {
        return new Expression.Exists(subquery.query(), start, in.previousEnd);
      }
      throw in.error(start, in.previousEnd, "expected a query after EXISTS");
    }
    return call;
  }

  private Expression bareFunction() {
    String name = in.word.lower;
    boolean bare =
        switch (name) {
          case "current_date", "current_time", "current_timestamp" -> true;
          case "localtime", "localtimestamp" -> !in.has(Capability.TRAILING_DATE_PARTS);
          case "current_datetime" -> in.has(Capability.TRAILING_DATE_PARTS);
          case "sysdate" -> in.has(Capability.BARE_SYSDATE);
          case "current_user" -> !in.has(Capability.TRAILING_DATE_PARTS);
          case "current_aws_account" -> in.has(Capability.BARE_SYSDATE);
          default ->
              in.has(Capability.BARE_SESSION_FUNCTIONS)
                  && (name.equals("current_schema") || in.dialect.reserves(name));
        };
    Token following = in.peek();
    if (!bare || following == Token.OPEN || following == Token.DOT) {
      return named();
    }
    int start = in.start;
    in.next();
    return ImpliedNodes.function(name, List.of(), start, in.previousEnd);
  }

  private Expression approximate() {
    if (in.peek() != Token.WORD || in.peek(2) != Token.OPEN) {
      return named();
    }
    int start = in.start;
    in.next();
    return grammar.calls.call("approximate " + in.expectAny("count", "percentile_disc"), start);
  }
}
