package dev.sqlwright.syntax.statement;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.grammar.ScriptParser;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Procedures and functions: defining them, calling them, and running SQL held in strings. */
final class RoutineParser {
  enum Kind {
    PROCEDURE,
    FUNCTION
  }

  private static final String PLPGSQL = "plpgsql";

  /** The variables that PL/pgSQL declares by itself. */
  private static final Set<String> IMPLICIT_VARIABLES = Set.of("found", "sqlstate", "sqlerrm");

  private static final Set<String> TRIGGER_VARIABLES =
      Set.of(
          "new",
          "old",
          "tg_argv",
          "tg_event",
          "tg_level",
          "tg_name",
          "tg_nargs",
          "tg_op",
          "tg_relid",
          "tg_relname",
          "tg_table_name",
          "tg_table_schema",
          "tg_tag",
          "tg_when");

  private final ScriptParser scripts;
  private final Grammar grammar;
  private final Tokens in;

  /** The names that the body has for variables, apart from its parameters and its own. */
  private final Set<String> undeclared = new HashSet<>();

  private String language = "sql";
  private boolean inline;
  private @Nullable ScriptParser quotedBody;

  RoutineParser(ScriptParser scripts) {
    this.scripts = scripts;
    this.grammar = scripts.grammar;
    this.in = grammar.in;
  }

  /** From the routine's name on. Its heading moves no data, so only the body is checked closely. */
  @Nullable Statement routine(Kind kind, int start) {
    in.accept("if not exists");
    Name name =
        in.token == Token.IS ? ImpliedNodes.name(grammar.names.take()) : grammar.names.tableName();
    return define(name, kind, start);
  }

  private @Nullable Statement define(Name name, Kind kind, int start) {
    int index = scripts.script.size();
    Set<String> outer = grammar.variables;
    grammar.variables = new HashSet<>();
    try {
      if (in.token == Token.OPEN) {
        parameters();
      }
      characteristicsAndBody();
      if (quotedBody != null && isSql()) {
        quotedBody.parseBody(grammar.variables);
      }
      if (language.equals(PLPGSQL)) {
        undeclared.addAll(IMPLICIT_VARIABLES);
        // The routine's name qualifies its parameters.
        undeclared.add(name.last().lower());
      }
    } finally {
      Source body = quotedBody == null ? in.source : quotedBody.grammar.in.source;
      scripts.script.addVariables(body, grammar.variables);
      scripts.script.addVariables(body, undeclared);
      grammar.variables = outer;
    }
    scripts.script.insert(
        index, new Statement.CreateRoutine(name, in.source, start, in.previousEnd));
    return kind == Kind.PROCEDURE && !isSql()
        ? new Statement.DynamicSql(List.of(), in.source, start, in.previousEnd)
        : null;
  }

  /** A statement that first defines routines, or sets properties, for itself alone. */
  Statement withInlineRoutines() {
    in.next();
    if (in.accept("session")) {
      grammar.expressions.list();
      return new StatementParser(scripts).inner();
    }
    do {
      int start = in.start;
      RoutineParser parser = new RoutineParser(scripts);
      parser.inline = true;
      boolean function = in.acceptAny("function", "external function");
      Name name = grammar.names.tableName();
      if (!function) {
        in.expect("as procedure");
      }
      Statement unseen = parser.define(name, function ? Kind.FUNCTION : Kind.PROCEDURE, start);
      if (unseen != null) {
        scripts.script.add(unseen);
      }
    } while (in.accept(Token.COMMA));
    return new StatementParser(scripts).inner();
  }

  private boolean isSql() {
    return language.equals("sql") || language.equals(PLPGSQL);
  }

  private void parameters() {
    in.next();
    while (in.token != Token.CLOSE) {
      in.acceptAny("in out", "inout", "in", "out", "variadic");
      Tokens.Mark first = in.mark();
      Token following = in.peek();
      if ((following.isWord() || following == Token.QUOTED_NAME) && following != Token.DEFAULT) {
        grammar.variables.add(grammar.names.label().lower());
        in.acceptAny("inout", "in", "out");
      }
      if (in.at("precision") || in.at("varying") || in.at("with time") || in.at("without time")) {
        in.reset(first);
      }
      skipType();
      in.acceptAny("not aggregate", "not null");
      if (in.accept(Token.DEFAULT) || in.accept(Token.EQUAL)) {
        grammar.expression();
      }
      if (in.accept("comment")) {
        grammar.names.string();
      }
      if (!in.accept(Token.COMMA)) {
        break;
      }
    }
    in.closeList();
  }

  private void characteristicsAndBody() {
    while (!in.atStatementEnd() && !(inline && atInlineEnd())) {
      if (in.accept("language")) {
        language =
            (in.token == Token.STRING ? grammar.names.string() : grammar.names.label().text())
                .toLowerCase(Locale.ROOT);
      } else if (in.acceptAny("execute as", "sql security")) {
        in.expectWord("OWNER or CALLER");
      } else if (in.token == Token.AS || in.at("begin") || in.at("declare") || in.at("return")) {
        body();
      } else if (in.accept("returns")) {
        result();
      } else if (in.token == Token.OPEN) {
        new UtilityParser(grammar, in).skipParentheses();
      } else if (in.token == Token.INVALID || in.token == Token.CLOSE) {
        throw in.expected("the routine's body");
      } else if (!in.atStatementEnd() && in.token != Token.AS) {
        in.next();
      }
    }
  }

  /** After RETURNS, as far as it declares variables or could be taken for something else. */
  private void result() {
    if (in.token == Token.TABLE && in.peek() == Token.LESS) {
      grammar.types.type();
    } else if (in.token == Token.TABLE
        && in.peek() == Token.OPEN
        && in.has(Capability.OPEN_OPERATORS)) {
      in.next();
      do {
        in.next();
        undeclared.add(grammar.names.label().lower());
        skipType();
      } while (in.token == Token.COMMA);
      in.closeList();
    } else if (in.acceptAny("trigger", "event_trigger")) {
      undeclared.addAll(TRIGGER_VARIABLES);
    }
  }

  private void skipType() {
    grammar.types.type();
    if (in.accept(Token.PERCENT)) {
      in.expect("type");
    }
  }

  private boolean atInlineEnd() {
    return in.token == Token.COMMA
        || in.token == Token.SELECT
        || in.at("call")
        || (in.token == Token.WITH && in.peek(2) == Token.AS);
  }

  private void body() {
    in.accept(Token.AS);
    int start = in.start;
    if (in.token == Token.STRING) {
      // Hive's `AS 'com.example.Udf'` names a class.
      language = in.has(Capability.HIVE_QUERIES) && in.charAt(start) != '$' ? "java" : language;
      quotedBody = scripts.quoted();
    } else if (in.at("begin") || in.at("declare")) {
      new BlockParser(scripts).block();
    } else {
      in.accept("return");
      scripts.script.add(
          grammar.queries.atQuery()
              ? new Statement.Select(grammar.queries.query(), in.source, start, in.previousEnd)
              : new Statement.Evaluate(
                  List.of(grammar.expression()), in.source, start, in.previousEnd));
    }
  }

  /** {@code DO $$ ... $$}. */
  @Nullable Statement anonymousBlock() {
    int start = in.start;
    in.require(Capability.RETURNING, "DO blocks");
    in.next();
    acceptLanguage();
    ScriptParser body = scripts.quoted();
    acceptLanguage();
    if (!isSql()) {
      return new Statement.DynamicSql(List.of(), in.source, start, in.previousEnd);
    }
    Set<String> variables = new HashSet<>();
    body.parseBody(variables);
    scripts.script.addVariables(body.grammar.in.source, variables);
    scripts.script.addVariables(body.grammar.in.source, IMPLICIT_VARIABLES);
    return null;
  }

  private void acceptLanguage() {
    if (in.accept("language")) {
      language = in.token == Token.STRING ? grammar.names.string() : grammar.names.label().lower();
    }
  }

  Statement call() {
    int start = in.start;
    in.next();
    Name name = grammar.names.tableName();
    if (in.atOperator("!")) {
      in.next();
      grammar.names.name();
    }
    List<Expression> arguments =
        in.token == Token.OPEN && grammar.calls.call("", start) instanceof Expression.Call call
            ? call.arguments()
            : List.of();
    if (in.accept(Token.INTO)) {
      grammar.selects.variableTargets();
    }
    return new Statement.Call(name, arguments, in.source, start, in.previousEnd);
  }

  @Nullable Statement execute() {
    int start = in.start;
    in.next();
    if (!in.accept("immediate")
        && in.has(Capability.STAGES)
        && in.acceptAny("task", "alert", "notebook", "job")) {
      Name name = grammar.names.tableName();
      new UtilityParser(grammar, in).skip("EXECUTE", start);
      return new Statement.Call(name, List.of(), in.source, start, in.previousEnd);
    }
    if (in.has(Capability.STAGES) && in.token == Token.FROM) {
      new UtilityParser(grammar, in).skipRaw("EXECUTE", start);
      return new Statement.DynamicSql(List.of(), in.source, start, in.previousEnd);
    }
    Tokens.Mark operand = in.mark();
    Expression sql = grammar.expression();
    ScriptParser constant = null;
    if (sql instanceof Expression.Literal literal
        && literal.kind() == Expression.Literal.Kind.STRING) {
      constant = constant(literal, operand);
    }
    List<Expression> values = new ArrayList<>(List.of(sql));
    intoAndUsing(values);
    if (constant == null) {
      return new Statement.DynamicSql(values, in.source, start, in.previousEnd);
    }
    constant.parseAll();
    return values.size() == 1
        ? null
        : new Statement.Evaluate(values, in.source, start, in.previousEnd);
  }

  /** Null for adjacent strings, which make one value of several tokens. */
  private @Nullable ScriptParser constant(Expression.Literal literal, Tokens.Mark operand) {
    Tokens.Mark after = in.mark();
    in.reset(operand);
    while (in.token == Token.OPEN) {
      in.next();
    }
    ScriptParser parser = in.end == literal.end() ? scripts.quoted() : null;
    in.reset(after);
    return parser;
  }

  private void intoAndUsing(List<Expression> values) {
    while (true) {
      if (in.accept(Token.INTO)) {
        grammar.selects.variableTargets();
      } else if (in.accept(Token.USING)) {
        do {
          values.add(grammar.calls.argument());
        } while (in.accept(Token.COMMA));
      } else {
        return;
      }
    }
  }
}
