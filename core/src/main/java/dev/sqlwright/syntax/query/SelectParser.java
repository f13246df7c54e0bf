package dev.sqlwright.syntax.query;

import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.ExpressionParser;
import dev.sqlwright.syntax.expression.OperandParser;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Condition;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses of one SELECT. */
public final class SelectParser {
  /** Only a first branch can be the whole query, and so own the ORDER BY that follows it. */
  public enum Branch {
    FIRST,
    LATER
  }

  private final Grammar grammar;
  private final Tokens in;

  public SelectParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  public Query.Select select(Query.@Nullable From earlierFrom, Branch branch) {
    return select(earlierFrom, branch, in.start);
  }

  /**
   * From the SELECT keyword (or PERFORM) on.
   *
   * @param earlierFrom the FROM that Hive writes before the SELECT
   */
  Query.Select select(Query.@Nullable From earlierFrom, Branch branch, int start) {
    SelectBuilder select = new SelectBuilder();
    if (in.token != Token.SELECT && atHiveSelect()) {
      select.items = List.of(new TableFunctionParser(grammar, in).mapOrReduce());
      return rest(select, earlierFrom, branch, start);
    }
    in.next();
    head(select);
    into(select);
    if (!atEmptyList()) {
      select.items = items();
    }
    if (in.token == Token.EXCLUDE && in.has(Capability.STAR_EXCLUDE)) {
      grammar.stars.excludeAfterList(select);
    } else if (in.has(Capability.DISTRIBUTION_KEYS)) {
      grammar.stars.extendLastExclusion(select);
    }
    return rest(select, earlierFrom, branch, start);
  }

  /** At SELECT, or at MAP or REDUCE, which are Hive's other words for SELECT TRANSFORM. */
  public boolean atHiveSelect() {
    return in.token == Token.SELECT || in.at("map") || in.at("reduce");
  }

  /** What follows the select list. */
  public Query.Select rest(
      SelectBuilder select, Query.@Nullable From earlierFrom, Branch branch, int start) {
    into(select);
    select.from =
        in.token == Token.FROM ? grammar.from.clause() : grammar.from.withLateralViews(earlierFrom);
    if (in.token == Token.INTO && grammar.procedural) {
      into(select);
    }
    clauses(select);
    if (branch == Branch.FIRST) {
      grammar.order.orderAndLimit(select);
      if (in.token == Token.INTO && grammar.procedural) {
        into(select);
      }
      if (grammar.queries.atSetOperator() && select.orderBy != null) {
        throw in.error("a branch of a set operation needs parentheses to have its own ORDER BY");
      }
    }
    return select.build(start, in.previousEnd);
  }

  /** What stands between SELECT and its list. */
  void head(SelectBuilder select) {
    if (in.token == Token.WITH && in.has(Capability.OPTIONS_CLAUSE) && in.peek() != Token.OPEN) {
      in.next();
      in.expectAny("differential_privacy", "aggregation_threshold");
      if (in.accept("options")) {
        grammar.options().list();
      }
    }
    top(select);
    if (in.accept(Token.DISTINCT)) {
      if (in.token == Token.ON) {
        in.require(Capability.DISTINCT_ON, "DISTINCT ON");
        in.next();
        select.distinctOn = grammar.expressions.parenthesizedList();
      }
      select.distinct = true;
    } else if (in.token == Token.ALL && in.peek() != Token.COMMA && in.peek() != Token.FROM) {
      in.next();
    }
    top(select);
    if (in.token == Token.AS && in.has(Capability.ROW_VALUES)) {
      in.next();
      in.expectAny("struct", "value");
      select.asValue = true;
    }
  }

  private void top(SelectBuilder select) {
    if (in.token != Token.TOP) {
      return;
    }
    Token following = in.peek();
    boolean counted = following == Token.NUMBER || following == Token.PLACEHOLDER;
    if (counted || (following == Token.OPEN && in.has(Capability.TOP))) {
      in.require(Capability.TOP, "TOP; write LIMIT");
      int start = in.start;
      in.next();
      Expression count =
          following == Token.PLACEHOLDER
              ? ImpliedNodes.column(grammar.names.take())
              : grammar.operands.primary();
      select.limit = new Query.Limit(count, null, false, false, start, in.previousEnd);
    }
  }

  private boolean atEmptyList() {
    return switch (in.token) {
      case FROM, CLOSE, SEMICOLON, END_OF_INPUT, WHERE, UNION ->
          in.has(Capability.EMPTY_SELECT_LIST);
      default -> false;
    };
  }

  private void into(SelectBuilder select) {
    if (in.token != Token.INTO) {
      return;
    }
    int start = in.start;
    if (!grammar.procedural && in.peek() != Token.COLON) {
      in.require(Capability.SELECT_INTO, "SELECT INTO; write CREATE TABLE AS");
    }
    in.next();
    in.acceptAny("local", "global");
    boolean temporary =
        (OperandParser.startsValue(in.peek()) || in.peek() == Token.TABLE)
            && in.acceptAny("temporary", "temp");
    in.accept("unlogged");
    boolean table = in.accept(Token.TABLE) || temporary || in.charAt(in.start) == '#';
    if (!table && (grammar.procedural || in.token == Token.COLON)) {
      variableTargets();
      select.intoVariables = new Query.IntoVariables(start, in.previousEnd);
      return;
    }
    Name name = grammar.names.tableName();
    select.into =
        new Query.Into(
            name, temporary || name.last().text().startsWith("#"), start, in.previousEnd);
  }

  /** The variables after a procedural INTO. */
  public void variableTargets() {
    in.accept("strict");
    do {
      in.accept(Token.COLON);
      grammar.assigned(grammar.names.name().last(), null);
    } while (in.accept(Token.COMMA));
  }

  private void clauses(SelectBuilder select) {
    ExpressionParser expressions = grammar.expressions;
    hierarchy(select);
    select.where = expressions.optionalCondition(Token.WHERE);
    hierarchy(select);
    if (in.token == Token.GROUP) {
      select.groupBy = groupBy();
    }
    select.having = expressions.optionalCondition(Token.HAVING);
    windows(select);
    if (in.token == Token.QUALIFY) {
      in.require(Capability.QUALIFY, "QUALIFY");
      select.qualify = expressions.condition();
      windows(select);
    }
  }

  private void hierarchy(SelectBuilder select) {
    while ((in.token == Token.START || in.token == Token.CONNECT) && select.hierarchy.size() < 2) {
      in.require(Capability.CONNECT_BY, "CONNECT BY");
      int start = in.start;
      in.expectAny("start with", "connect by nocycle", "connect by");
      List<Expression> terms = grammar.expressions.list();
      Expression all =
          terms.size() == 1
              ? terms.get(0)
              : ImpliedNodes.function("row", terms, terms.get(0).start(), in.previousEnd);
      select.hierarchy =
          ImpliedNodes.concat(select.hierarchy, List.of(new Condition(all, start, in.previousEnd)));
    }
  }

  void windows(SelectBuilder select) {
    if (!in.accept(Token.WINDOW)) {
      return;
    }
    List<Window.Definition> definitions = new ArrayList<>(select.windows);
    do {
      Identifier name = grammar.names.identifier();
      in.expect(Token.AS);
      definitions.add(
          new Window.Definition(name, grammar.calls.window(), name.start(), in.previousEnd));
    } while (in.accept(Token.COMMA));
    select.windows = definitions;
  }

  public List<SelectItem> items() {
    List<SelectItem> items = new ArrayList<>();
    do {
      items.add(item());
    } while (in.accept(Token.COMMA) && !atEndAfterComma());
    return items;
  }

  boolean atEndAfterComma() {
    return switch (in.token) {
      case FROM,
          CLOSE,
          SEMICOLON,
          END_OF_INPUT,
          PIPE,
          UNION,
          INTERSECT,
          EXCEPT,
          GROUP,
          WHERE,
          ORDER ->
          in.has(Capability.TRAILING_COMMAS);
      default -> false;
    };
  }

  SelectItem item() {
    int start = in.start;
    Expression expression = starOrExpression();
    if (in.token == Token.COMMA || in.token == Token.FROM) {
      return new SelectItem(expression, null, List.of(), start, in.previousEnd);
    }
    List<Identifier> several = severalAliases(expression);
    if (!several.isEmpty()) {
      return new SelectItem(
          expression, several.get(0), several.subList(1, several.size()), start, in.previousEnd);
    }
    boolean mayHaveAlias = !(expression instanceof Expression.Star) || in.token == Token.AS;
    Identifier alias = mayHaveAlias ? grammar.names.alias() : null;
    return new SelectItem(expression, alias, List.of(), start, in.previousEnd);
  }

  private List<Identifier> severalAliases(Expression expression) {
    if (in.has(Capability.HIVE_QUERIES)
        && expression instanceof Expression.Call call
        && call.is(Builtin.TRANSFORM)
        && (in.token == Token.USING || in.at("row format"))) {
      return new TableFunctionParser(grammar, in).transformOutputs();
    }
    boolean possible = in.has(Capability.HIVE_QUERIES) || expression instanceof Expression.Star;
    if (possible && in.token == Token.AS && in.peek() == Token.OPEN) {
      in.next();
      return grammar.names.columnList().names();
    }
    return List.of();
  }

  public Expression starOrExpression() {
    return in.token == Token.STAR ? grammar.stars.star(null, in.start) : grammar.expression();
  }

  private Query.GroupBy groupBy() {
    int start = in.start;
    in.next();
    in.expect(Token.BY);
    if (in.accept(Token.ALL) && !OperandParser.startsValue(in.token)) {
      return new Query.GroupBy(List.of(), true, start, in.previousEnd);
    }
    in.accept(Token.DISTINCT);
    int keysStart = in.start;
    List<Expression> keys = groupingElements();
    if (in.token == Token.WITH && (in.at("with rollup") || in.at("with cube"))) {
      in.next();
      keys =
          List.of(ImpliedNodes.function(in.expectWord("ROLLUP"), keys, keysStart, in.previousEnd));
    } else if (in.token == Token.GROUPING) {
      // Hive lists the columns first, and then the sets that it really groups by.
      keys = List.of(groupingElement());
    }
    return new Query.GroupBy(keys, false, start, in.previousEnd);
  }

  private List<Expression> groupingElements() {
    List<Expression> elements = new ArrayList<>();
    do {
      elements.add(groupingElement());
    } while (in.accept(Token.COMMA) && !atEndAfterComma());
    return elements;
  }

  Expression groupingElement() {
    int start = in.start;
    if (in.token == Token.GROUPING && in.accept("grouping sets")) {
      in.expect(Token.OPEN);
      List<Expression> sets = groupingElements();
      in.closeList();
      return ImpliedNodes.function("grouping sets", sets, start, in.previousEnd);
    }
    if (in.token == Token.OPEN && in.peek() == Token.CLOSE) {
      return ImpliedNodes.function(
          "row", grammar.expressions.parenthesizedList(), start, in.previousEnd);
    }
    return grammar.expression();
  }
}
