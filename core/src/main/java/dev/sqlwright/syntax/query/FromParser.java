package dev.sqlwright.syntax.query;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.OperandParser;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.lexer.Characters;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Alias;
import dev.sqlwright.syntax.tree.ColumnList;
import dev.sqlwright.syntax.tree.Condition;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.FromItem.Join;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** FROM: tables, derived tables and joins. */
public final class FromParser {
  private final Grammar grammar;
  private final Tokens in;

  public FromParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  /** From the FROM or USING keyword on. */
  public Query.From clause() {
    int start = in.start;
    in.next();
    FromItem first = joined();
    if (in.token != Token.COMMA) {
      return new Query.From(List.of(first), start, in.previousEnd);
    }
    List<FromItem> items = new ArrayList<>();
    items.add(first);
    while (in.accept(Token.COMMA)) {
      items.add(joined());
    }
    return new Query.From(items, start, in.previousEnd);
  }

  /** Adds the lateral views that one branch of Hive's multi-insert puts on the shared FROM. */
  Query.@Nullable From withLateralViews(Query.@Nullable From shared) {
    if (shared == null || in.token != Token.LATERAL) {
      return shared;
    }
    List<FromItem> items = new ArrayList<>(shared.items());
    FromItem last = items.remove(items.size() - 1);
    items.add(joinsAfter(last, last.start()));
    return new Query.From(items, shared.start(), shared.end());
  }

  /** One item with all its joins. */
  public FromItem joined() {
    int start = in.start;
    int outer = in.beginChain();
    FromItem item = joinsAfter(primary(), start);
    in.endChain(outer);
    return item;
  }

  FromItem joinsAfter(FromItem first, int start) {
    FromItem left = first;
    int unconditioned = 0;
    while (true) {
      if (atJoin()) {
        Join join = join(left, start);
        unconditioned += lacksCondition(join) ? 1 : 0;
        left = join;
      } else if (unconditioned > 0 && (in.token == Token.ON || in.token == Token.USING)) {
        left = nestUnderLateCondition((Join) left, start);
        unconditioned--;
      } else if (in.token == Token.LATERAL && in.peekWord().equals("view")) {
        left = new TableFunctionParser(grammar, in).lateralView(left, start);
      } else if (unconditioned == 0 && left instanceof Join && TableOperatorParser.starts(in)) {
        left = new TableOperatorParser(grammar, in).apply(left, start);
      } else {
        break;
      }
      in.extendChain();
    }
    if (unconditioned > 0 && !in.has(Capability.OPTIONAL_JOIN_CONDITIONS)) {
      throw in.expected("ON or USING");
    }
    return left;
  }

  boolean atJoin() {
    return switch (in.token) {
      case JOIN, CROSS, NATURAL, RIGHT, ASOF -> true;
      case LEFT, FULL, INNER -> !grammar.queries.atSetOperator();
      case SEMI, ANTI -> in.has(Capability.HIVE_QUERIES);
      case WORD -> in.at("directed join");
      default -> false;
    };
  }

  /** A join to an array needs no condition in Redshift. */
  private boolean lacksCondition(Join join) {
    return join.on() == null
        && join.using() == null
        && !join.natural()
        && join.kind() != Join.Kind.CROSS
        && join.kind() != Join.Kind.ASOF
        && !(join.right() instanceof FromItem.Function && in.has(Capability.PATHS_IN_FROM));
  }

  private Join join(FromItem left, int start) {
    boolean natural = in.accept(Token.NATURAL);
    Join.Kind kind = kind();
    if (in.token == Token.WORD) {
      in.acceptAny("directed", "hash", "lookup");
    }
    in.expect(Token.JOIN);
    FromItem right = primary();
    if (natural || (kind == Join.Kind.CROSS && !in.has(Capability.OPTIONAL_JOIN_CONDITIONS))) {
      return new Join(kind, natural, left, right, null, null, null, start, in.previousEnd);
    }
    return conditioned(kind, left, right, start);
  }

  private Join conditioned(Join.Kind kind, FromItem left, FromItem right, int start) {
    Condition match = grammar.expressions.optionalCondition(Token.MATCH_CONDITION);
    Condition on = grammar.expressions.optionalCondition(Token.ON);
    ColumnList using = on == null && in.accept(Token.USING) ? grammar.names.columnList() : null;
    Identifier usingAlias =
        using != null && in.token == Token.AS && in.has(Capability.RETURNING)
            ? grammar.names.alias()
            : null;
    if (match != null) {
      List<Expression> both =
          on == null ? List.of(match.expression()) : List.of(match.expression(), on.expression());
      int end = on == null ? match.end() : on.end();
      on =
          on == null
              ? match
              : new Condition(new Expression.And(both, match.start(), end), match.start(), end);
    }
    boolean inner = kind == Join.Kind.CROSS && (on != null || using != null);
    return new Join(
        inner ? Join.Kind.INNER : kind,
        false,
        left,
        right,
        on,
        using,
        usingAlias,
        start,
        in.previousEnd);
  }

  private Join.Kind kind() {
    Token word = in.token;
    if (word == Token.JOIN || word == Token.WORD) {
      return Join.Kind.INNER;
    }
    Join.Kind kind =
        switch (word) {
          case INNER -> Join.Kind.INNER;
          case CROSS -> Join.Kind.CROSS;
          case LEFT -> Join.Kind.LEFT;
          case RIGHT -> Join.Kind.RIGHT;
          case FULL -> Join.Kind.FULL;
          case SEMI -> Join.Kind.SEMI;
          case ANTI -> Join.Kind.ANTI;
          case ASOF -> Join.Kind.ASOF;
          default -> throw in.expected("JOIN");
        };
    in.next();
    if (word == Token.LEFT && (in.token == Token.SEMI || in.token == Token.ANTI)) {
      in.require(Capability.HIVE_QUERIES, "SEMI or ANTI joins");
      return kind();
    }
    if (word == Token.LEFT || word == Token.RIGHT || word == Token.FULL) {
      in.accept(Token.OUTER);
    }
    return kind;
  }

  /** In {@code a JOIN b JOIN c ON x ON y}, only the last ON shows that b and c join first. */
  private Join nestUnderLateCondition(Join top, int start) {
    List<Join> above = new ArrayList<>();
    Join open = top;
    while (!lacksCondition(open) && open.left() instanceof Join below) {
      above.add(open);
      open = below;
    }
    FromItem right = open.right();
    for (int i = above.size() - 1; i >= 0; i--) {
      Join join = above.get(i);
      right =
          new Join(
              join.kind(),
              join.natural(),
              right,
              join.right(),
              join.on(),
              join.using(),
              join.usingAlias(),
              rightStart(open),
              join.end());
    }
    return conditioned(open.kind(), open.left(), right, start);
  }

  /** Where the right side of a join starts, with any parentheses around it. */
  private int rightStart(Join join) {
    int start = join.right().start();
    for (int i = start - 1; in.charAt(i) == '(' || Characters.isSpace(in.charAt(i)); i--) {
      start = in.charAt(i) == '(' ? i : start;
    }
    return start;
  }

  /** One item without joins. */
  FromItem primary() {
    int start = in.start;
    FromItem item =
        switch (in.token) {
          case WORD, QUOTED_NAME -> named();
          case OPEN -> parenthesized(false, start);
          default -> unusual();
        };
    return withOperators(item, start);
  }

  private FromItem withOperators(FromItem input, int start) {
    FromItem item = input;
    while (TableOperatorParser.starts(in)) {
      item = new TableOperatorParser(grammar, in).apply(item, start);
      in.extendChain();
    }
    return item;
  }

  private FromItem unusual() {
    int start = in.start;
    if (in.token == Token.LATERAL && in.peek() != Token.DOT) {
      in.next();
      if (in.token == Token.OPEN) {
        return parenthesized(true, start);
      }
      return in.token == Token.TABLE
          ? new TableFunctionParser(grammar, in).wrapped(start)
          : named(start);
    }
    if (in.token == Token.TABLE && in.peek() == Token.OPEN) {
      return new TableFunctionParser(grammar, in).wrapped(start);
    }
    if (in.token == Token.VALUES && grammar.queries.atQuery()) {
      Query values = grammar.queries.values();
      return new FromItem.Derived(values, false, alias(), start, in.previousEnd);
    }
    if (in.token == Token.UNPIVOT
        && in.has(Capability.PATHS_IN_FROM)
        && OperandParser.startsValue(in.peek())) {
      return new TableFunctionParser(grammar, in).objectUnpivot();
    }
    if (in.token == Token.ONLY
        && OperandParser.startsValue(in.peek())
        && in.has(Capability.OPEN_OPERATORS)) {
      in.next();
      return table(grammar.names.tableAfterOnly(), start);
    }
    if (in.token == Token.OPEN_BRACE && in.peekWord().equals("oj")) {
      in.next();
      in.next();
      FromItem joins = joined();
      in.expect(Token.CLOSE_BRACE);
      return joins;
    }
    if (in.token == Token.BARE_FUNCTION
        && in.has(Capability.RETURNING)
        && in.dialect.reserves(in.lower())
        && grammar.operands.primary() instanceof Expression.Call call) {
      return new FromItem.Function(call, alias(), null, false, start, in.previousEnd);
    }
    if (in.token == Token.DOLLAR_PARAMETER
        && in.has(Capability.STAGES)
        && Characters.isDigit(in.charAt(start + 1))) {
      // The result of the statement before a `->>`.
      grammar.names.part();
      Expression.Call result =
          ImpliedNodes.function("result_scan", List.of(), start, in.previousEnd);
      return new FromItem.Function(result, alias(), null, false, start, in.previousEnd);
    }
    if (in.token == Token.STRING || (in.has(Capability.STAGES) && in.charAt(start) == '@')) {
      in.require(Capability.COPY_INTO, "files in FROM; is a name in the wrong quotes?");
      String location = in.token == Token.STRING ? grammar.names.string() : stage();
      if (in.token == Token.OPEN) {
        grammar.options().list();
      }
      return new FromItem.Files(location, alias(), start, in.previousEnd);
    }
    return named();
  }

  /** Consumes {@code @stage/path}. */
  public String stage() {
    int start = in.start;
    int end = start;
    boolean quoted = false;
    for (char c = '@';
        c != '\0' && (quoted || !(Characters.isSpace(c) || "(),;".indexOf(c) >= 0)); ) {
      quoted ^= c == '"';
      c = in.charAt(++end);
    }
    in.skipTo(end);
    return in.text.substring(start, end);
  }

  private FromItem named() {
    if (in.token == Token.WORD
        && in.has(Capability.HIVE_QUERIES)
        && in.at("stream")
        && OperandParser.startsValue(in.peek())) {
      in.next();
      return in.token == Token.OPEN ? parenthesized(false, in.start) : named(in.start);
    }
    return in.at("rows from") ? new TableFunctionParser(grammar, in).rowsFrom() : named(in.start);
  }

  private FromItem named(int start) {
    Name name = grammar.names.tableName();
    if (in.token == Token.OPEN) {
      return new TableFunctionParser(grammar, in).function(name, start);
    }
    if (in.token == Token.OPEN_BRACKET && in.has(Capability.PATHS_IN_FROM)) {
      return new TableFunctionParser(grammar, in).path(name, start);
    }
    if (isFilePath(name)) {
      TableVersions.accept(grammar);
      return new FromItem.Files(name.last().text(), alias(), start, in.previousEnd);
    }
    return table(name, start);
  }

  /** Spark's {@code parquet.`/data/events`}. */
  private boolean isFilePath(Name name) {
    return in.has(Capability.HIVE_QUERIES)
        && name.parts().size() == 2
        && name.last().text().indexOf('/') >= 0;
  }

  /** What follows a table's name. */
  FromItem table(Name written, int start) {
    // The star of t * says only what t says, and must go with the name when that is replaced.
    Name name =
        in.has(Capability.RETURNING) && in.accept(Token.STAR)
            ? new Name(written.parts(), written.start(), in.previousEnd)
            : written;
    boolean versioned = TableVersions.accept(grammar);
    boolean sampled = in.token == Token.TABLESAMPLE && TableOperatorParser.starts(in);
    List<Expression> arguments =
        sampled ? new TableOperatorParser(grammar, in).sample() : List.of();
    Alias alias = alias();
    versioned |= alias != null && TableVersions.accept(grammar);
    Identifier position = position();
    FromItem table = new FromItem.Table(name, alias, position, versioned, start, in.previousEnd);
    return sampled ? new FromItem.Sampled(table, arguments, start, in.previousEnd) : table;
  }

  /** {@code AT pos} or {@code WITH OFFSET [AS pos]}, if it is here. */
  @Nullable Identifier position() {
    if (in.token == Token.AT && in.has(Capability.PATHS_IN_FROM)) {
      in.next();
      return grammar.names.identifier();
    }
    if (in.token != Token.WITH || in.peek() != Token.OFFSET) {
      return null;
    }
    in.next();
    Identifier offset = grammar.names.take();
    Identifier alias = grammar.names.alias();
    return alias == null ? offset : alias;
  }

  /** A derived table, or joins in parentheses. As in expressions, the inner item decides. */
  private FromItem parenthesized(boolean lateral, int start) {
    in.next();
    Query query;
    if (grammar.queries.atQuery()) {
      query = grammar.queries.query();
    } else {
      int innerStart = in.start;
      FromItem inner = joined();
      if (!(inner instanceof FromItem.Derived derived)
          || derived.alias() != null
          || in.token == Token.COMMA) {
        return closeJoins(inner, innerStart, start);
      }
      query = grammar.queries.continueAfter(derived.query(), innerStart);
    }
    in.expect(Token.CLOSE);
    return new FromItem.Derived(query, lateral, alias(), start, in.previousEnd);
  }

  private FromItem closeJoins(FromItem first, int innerStart, int start) {
    FromItem inner = first;
    while (in.has(Capability.OPTIONAL_JOIN_CONDITIONS) && in.accept(Token.COMMA)) {
      inner =
          new Join(
              Join.Kind.CROSS,
              false,
              inner,
              joined(),
              null,
              null,
              null,
              innerStart,
              in.previousEnd);
      in.extendChain();
    }
    in.expect(Token.CLOSE);
    Alias alias = alias();
    return alias == null ? inner : new FromItem.Aliased(inner, alias, start, in.previousEnd);
  }

  /** {@code [AS] name [(columns)]}, if it is here. A function's columns may have types. */
  public @Nullable Alias alias() {
    int start = in.start;
    Identifier name;
    if (in.token == Token.WORD && atClauseWord()) {
      return null;
    }
    if ((in.token == Token.AS && in.peek() == Token.OPEN) || atBareColumnAliases()) {
      in.accept(Token.AS);
      name = ImpliedNodes.identifier("", false, in.start, in.start);
    } else {
      name = grammar.names.alias();
    }
    if (name == null) {
      return null;
    }
    ColumnList columns = in.token == Token.OPEN ? aliasColumns() : null;
    return new Alias(name, columns, start, in.previousEnd);
  }

  /** Words too rare to be keywords, which start a clause where an alias could stand. */
  private boolean atClauseWord() {
    return switch (in.word.lower) {
      case "directed" -> in.peek() == Token.JOIN;
      case "resample" -> in.peek(2) == Token.USING;
      case "map", "reduce" -> in.has(Capability.HIVE_QUERIES) && in.peek() == Token.WORD;
      default -> false;
    };
  }

  private boolean atBareColumnAliases() {
    return in.token == Token.OPEN && in.has(Capability.HIVE_QUERIES) && in.peek() == Token.WORD;
  }

  public ColumnList aliasColumns() {
    int start = in.start;
    in.expect(Token.OPEN);
    List<Identifier> names = new ArrayList<>();
    do {
      names.add(grammar.names.identifier("a column name"));
      if (in.token != Token.COMMA && in.token != Token.CLOSE) {
        grammar.types.type();
      }
    } while (in.accept(Token.COMMA));
    in.closeList();
    return new ColumnList(names, start, in.previousEnd);
  }
}
