package dev.sqlwright.syntax.query;

import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.OperandParser;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.query.SelectParser.Branch;
import dev.sqlwright.syntax.statement.ChangeParser;
import dev.sqlwright.syntax.tree.Alias;
import dev.sqlwright.syntax.tree.ColumnList;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.Query.SetOperation.ByName;
import dev.sqlwright.syntax.tree.Query.SetOperation.Kept;
import dev.sqlwright.syntax.tree.Query.SetOperation.Operator;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.syntax.tree.WithClause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How queries combine: WITH, set operations, VALUES, and ORDER BY or a limit on the whole. */
public final class QueryParser {
  private enum SetOperators {
    ALL,
    INTERSECT
  }

  private final Grammar grammar;
  private final Tokens in;

  private record Combination(Operator operator, boolean all, @Nullable ByName byName) {
    boolean isSameAs(Combination other) {
      return operator == other.operator && all == other.all && Objects.equals(byName, other.byName);
    }
  }

  public QueryParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  /** At a word that starts a query. A parenthesis may start one too, but cannot tell. */
  public boolean atQuery() {
    return switch (in.token) {
      case SELECT -> true;
      case WITH -> in.peek() != Token.OPEN;
      case VALUES ->
          in.peek() == Token.OPEN || (in.has(Capability.LAMBDAS) && startsBareRow(in.peek()));
      case TABLE -> in.peek() != Token.OPEN && OperandParser.startsValue(in.peek());
      case FROM -> in.has(Capability.PIPES);
      default -> false;
    };
  }

  private boolean startsBareRow(Token token) {
    return switch (token) {
      case DASH, QUOTED_NAME -> !in.has(Capability.TRAILING_DATE_PARTS);
      case NUMBER, STRING, WORD, ARRAY, NULL, TRUE, FALSE, CAST, INTERVAL, BARE_FUNCTION -> true;
      default -> false;
    };
  }

  /** At a query, or at parentheses that open with one. */
  public boolean atQueryInParentheses() {
    Tokens.Mark here = in.mark();
    while (in.token == Token.OPEN) {
      in.next();
    }
    boolean found = atQuery();
    in.reset(here);
    return found;
  }

  /** At something that can only go on from a query. */
  public boolean atContinuation() {
    return switch (in.token) {
      case ORDER, LIMIT, OFFSET, FETCH, PIPE -> true;
      default -> atSetOperator();
    };
  }

  public Query query() {
    int start = in.start;
    return in.token == Token.WITH
        ? after(withClause())
        : continueAfter(branch(Branch.FIRST), start);
  }

  /** The query that a WITH clause belongs to. */
  Query after(WithClause with) {
    in.descend();
    Query body = query();
    in.ascend();
    return new Query.With(with, body, with.start(), in.previousEnd);
  }

  /** The rest of a query whose first branch, written from {@code start}, has been parsed. */
  public Query continueAfter(Query first, int start) {
    if (in.token == Token.CLOSE || in.atStatementEnd()) {
      return first;
    }
    Query query = first;
    if (atSetOperator()) {
      int outer = in.beginChain();
      query = combine(first, start, SetOperators.ALL);
      in.endChain(outer);
    }
    SelectBuilder tail = new SelectBuilder();
    grammar.order.orderAndLimit(tail);
    if (tail.orderBy != null || tail.limit != null || tail.locking) {
      query =
          new Query.Ordered(query, tail.orderBy, tail.limit, tail.locking, start, in.previousEnd);
    }
    return in.token == Token.PIPE ? new PipeParser(grammar, in, start).after(query) : query;
  }

  /** INTERSECT binds tighter than UNION and EXCEPT, which go from left to right. */
  private Query combine(Query first, int start, SetOperators taken) {
    List<Query> branches = new ArrayList<>();
    branches.add(first);
    Combination current = null;
    int end = in.previousEnd;
    while (taken == SetOperators.INTERSECT ? in.token == Token.INTERSECT : atSetOperator()) {
      Combination next = combination();
      if (current != null && !current.isSameAs(next)) {
        branches = new ArrayList<>(List.of(build(current, branches, start, end)));
        in.extendChain();
      }
      current = next;
      int branchStart = in.start;
      Query branch = branch(Branch.LATER);
      boolean tighter = in.token == Token.INTERSECT && next.operator() != Operator.INTERSECT;
      branches.add(tighter ? combine(branch, branchStart, SetOperators.INTERSECT) : branch);
      end = in.previousEnd;
    }
    return current == null ? first : build(current, branches, start, end);
  }

  private static Query build(Combination how, List<Query> branches, int start, int end) {
    return new Query.SetOperation(how.operator(), how.all(), how.byName(), branches, start, end);
  }

  /** The set operator of a pipe step, and its queries in parentheses. */
  Query combineInPipe(Query input, int start) {
    Combination how = combination();
    List<Query> branches = new ArrayList<>(List.of(input));
    do {
      branches.add(branch(Branch.LATER));
    } while (in.accept(Token.COMMA) && in.token == Token.OPEN);
    return build(how, branches, start, in.previousEnd);
  }

  public boolean atSetOperator() {
    return switch (in.token) {
      case UNION, INTERSECT, EXCEPT -> true;
      case MINUS -> in.has(Capability.MINUS);
      case LEFT, FULL, INNER, OUTER -> {
        Token following = in.has(Capability.PIPES) ? in.peek() : Token.JOIN;
        following = following == Token.OUTER ? in.peek(2) : following;
        yield following == Token.UNION || following == Token.INTERSECT || following == Token.EXCEPT;
      }
      default -> false;
    };
  }

  private Combination combination() {
    Kept mode = null;
    if (in.acceptAny("left outer", "left")) {
      mode = Kept.FIRST;
    } else if (in.acceptAny("full outer", "full", "outer")) {
      mode = Kept.ALL;
    } else if (in.accept(Token.INNER)) {
      mode = Kept.COMMON;
    }
    Operator operator =
        switch (in.token) {
          case UNION -> Operator.UNION;
          case INTERSECT -> Operator.INTERSECT;
          default -> Operator.EXCEPT;
        };
    in.next();
    boolean all = in.accept(Token.ALL);
    if (!all) {
      in.accept(Token.DISTINCT);
    }
    return new Combination(operator, all, byName(mode));
  }

  private @Nullable ByName byName(@Nullable Kept mode) {
    // BigQuery's plain BY NAME demands equal columns, so keeping all, as Snowflake does, fits both.
    Kept usual = in.at("corresponding") ? Kept.COMMON : Kept.ALL;
    if (!in.acceptAny("by name", "strict corresponding", "corresponding")) {
      return null;
    }
    List<Identifier> listed =
        in.accept(Token.ON) || in.accept(Token.BY) ? grammar.names.columnList().names() : List.of();
    return new ByName(mode == null ? usual : mode, listed);
  }

  private Query branch(Branch place) {
    int start = in.start;
    switch (in.token) {
      case SELECT -> {
        return grammar.selects.select(null, place);
      }
      case OPEN -> {
        return parenthesizedBranch();
      }
      case VALUES -> {
        return valuesBranch();
      }
      case TABLE -> {
        in.next();
        int from = in.start;
        Name name =
            in.accept(Token.ONLY) ? grammar.names.tableAfterOnly() : grammar.names.tableName();
        FromItem table = new FromItem.Table(name, null, null, false, from, in.previousEnd);
        return ImpliedNodes.selectAll(table, start, in.previousEnd);
      }
      case FROM -> {
        in.require(Capability.PIPES, "queries that start with FROM");
        return afterFrom(grammar.from.clause());
      }
      default -> {
        throw in.expected("SELECT");
      }
    }
  }

  /** A query that starts with its FROM clause. */
  public Query afterFrom(Query.From from) {
    if (in.has(Capability.HIVE_QUERIES) && grammar.selects.atHiveSelect()) {
      return grammar.selects.select(from, Branch.FIRST, from.start());
    }
    return new PipeParser(grammar, in, from.start()).after(from);
  }

  public Query parenthesized() {
    in.expect(Token.OPEN);
    Query query = query();
    in.expect(Token.CLOSE);
    return query;
  }

  Query.Values values() {
    int start = in.start;
    in.next();
    List<List<Expression>> rows = new ArrayList<>();
    do {
      rows.add(row());
    } while (in.token == Token.COMMA && !atNextTable() && in.accept(Token.COMMA));
    return new Query.Values(rows, start, in.previousEnd);
  }

  /** In {@code FROM VALUES 1, VALUES 2} the comma is FROM's. */
  private boolean atNextTable() {
    return in.has(Capability.HIVE_QUERIES) && in.peek() == Token.VALUES;
  }

  /** Spark lets VALUES have an alias wherever it stands. */
  private Query valuesBranch() {
    Query.Values values = values();
    Alias alias = in.has(Capability.HIVE_QUERIES) ? grammar.from.alias() : null;
    return alias == null ? values : aliased(values, alias, values.start());
  }

  private Query aliased(Query query, Alias alias, int start) {
    FromItem table = new FromItem.Derived(query, false, alias, start, in.previousEnd);
    return new PipeParser(grammar, in, start).after(ImpliedNodes.from(table));
  }

  /** BigQuery's {@code (query) AS t |> ...}. */
  private Query parenthesizedBranch() {
    int start = in.start;
    Query query = parenthesized();
    boolean piped = in.token == Token.AS && in.has(Capability.PIPES) && in.peek(2) == Token.PIPE;
    Alias alias = piped ? grammar.from.alias() : null;
    return alias == null ? query : aliased(query, alias, start);
  }

  /** Trino and Spark take any expression as a row, so {@code (1) + 2} is one. */
  private List<Expression> row() {
    Expression row = grammar.expression();
    return row instanceof Expression.Call call && call.is(Builtin.ROW)
        ? call.arguments()
        : List.of(row);
  }

  public WithClause withClause() {
    int start = in.start;
    int keywordEnd = in.end;
    in.next();
    boolean recursive = in.at("recursive") && in.peek() != Token.AS && in.accept("recursive");
    List<WithClause.Cte> ctes = new ArrayList<>();
    int end;
    do {
      ctes.add(cte());
      end = in.previousEnd;
    } while (in.accept(Token.COMMA) && !endsAfterComma());
    return new WithClause(recursive, keywordEnd, ctes, start, end);
  }

  private boolean endsAfterComma() {
    return in.has(Capability.TRAILING_COMMAS)
        && (in.token == Token.SELECT || in.token == Token.PIPE);
  }

  private WithClause.Cte cte() {
    Identifier name = grammar.names.identifier("a name for the CTE");
    boolean bare =
        in.has(Capability.HIVE_QUERIES) && in.token == Token.OPEN && atQueryInParentheses();
    ColumnList columns = bare ? null : grammar.names.optionalColumnList();
    if (in.accept("max recursion level")) {
      in.expect(Token.NUMBER);
    }
    if (!in.accept(Token.AS) && !(in.token == Token.OPEN && in.has(Capability.HIVE_QUERIES))) {
      throw in.expected("AS");
    }
    WithClause.Materialization materialization =
        in.accept("materialized")
            ? WithClause.Materialization.ALWAYS
            : in.accept("not materialized")
                ? WithClause.Materialization.NEVER
                : WithClause.Materialization.DEFAULT;
    int bodyStart = in.end;
    in.expect(Token.OPEN);
    Query body = in.has(Capability.RETURNING) ? queryOrModification() : query();
    int bodyEnd = in.start;
    in.expect(Token.CLOSE);
    List<Identifier> added = in.token == Token.WORD ? searchAndCycle() : List.of();
    return new WithClause.Cte(
        name,
        columns,
        materialization,
        body,
        bodyStart,
        bodyEnd,
        added,
        name.start(),
        in.previousEnd);
  }

  public Query queryOrModification() {
    if (in.token != Token.WITH && !ChangeParser.startsChange(in.token)) {
      return query();
    }
    Statement statement = new ChangeParser(grammar, in).queryOrChange();
    return statement instanceof Statement.Select select
        ? select.query()
        : new Query.Modification(statement, statement.start(), statement.end());
  }

  private List<Identifier> searchAndCycle() {
    List<Identifier> added = new ArrayList<>();
    if (in.accept("search")) {
      in.expectAny("depth first by", "breadth first by");
      grammar.names.identifiers();
      in.expect(Token.SET);
      added.add(grammar.names.identifier());
    }
    if (in.accept("cycle")) {
      grammar.names.identifiers();
      in.expect(Token.SET);
      added.add(grammar.names.identifier());
      if (in.accept("to")) {
        grammar.expression();
        in.expect(Token.DEFAULT);
        grammar.expression();
      }
      in.expect(Token.USING);
      added.add(grammar.names.identifier());
    }
    return added;
  }
}
