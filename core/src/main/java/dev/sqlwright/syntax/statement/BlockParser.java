package dev.sqlwright.syntax.statement;

import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.ControlFlow;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.grammar.ScriptParser;
import dev.sqlwright.syntax.lexer.SyntaxError;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.query.SelectParser.Branch;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Procedural statements. Their conditions and inner statements go into the script in order. */
final class BlockParser {
  private final ScriptParser scripts;
  private final Grammar grammar;
  private final Tokens in;
  private final VariableParser variables;

  BlockParser(ScriptParser scripts) {
    this.scripts = scripts;
    this.grammar = scripts.grammar;
    this.in = grammar.in;
    this.variables = new VariableParser(scripts);
  }

  boolean atStatement() {
    return switch (in.lower()) {
      case "begin" -> !atTransaction();
      case "declare" -> in.has(Capability.DECLARE_SECTIONS);
      case "if", "case", "loop", "while", "repeat", "for", "foreach", "return", "raise" -> true;
      case "exit", "continue", "break", "leave", "iterate", "let", "signal", "resignal" -> true;
      case "perform", "open", "null", "async", "await" -> grammar.procedural;
      case "get" -> in.at("get diagnostics") || in.at("get stacked") || in.at("get current");
      default ->
          atLabel() || (grammar.procedural && (atAssignment() || in.charAt(in.start) == '#'));
    };
  }

  private boolean atTransaction() {
    Token following = in.peek();
    return following == Token.SEMICOLON
        || following == Token.END_OF_INPUT
        || (List.of("transaction", "work", "name").contains(in.peekWord())
            && in.peek(2) != Token.ASSIGN);
  }

  private boolean atLabel() {
    return in.atOperator("<<")
        || (grammar.names.atName() && in.peek() == Token.COLON && in.charAt(in.end) == ':');
  }

  private boolean atAssignment() {
    if (!grammar.names.atName() && in.token != Token.DOLLAR_PARAMETER) {
      return false;
    }
    Token following = in.peek();
    return following == Token.ASSIGN
        || following == Token.EQUAL
        || following == Token.DOT
        || following == Token.OPEN_BRACKET;
  }

  @Nullable Statement statement() {
    int start = in.start;
    if (in.charAt(start) == '#') {
      // A compiler directive of PL/pgSQL: #variable_conflict use_column.
      in.skipTo(in.lineEnd(start));
    }
    label();
    if (atAssignment() && !in.at("return")) {
      Expression target = grammar.operands.operand();
      if (in.token != Token.ASSIGN && in.token != Token.EQUAL) {
        throw in.expected("`:=`");
      }
      Statement value = variables.value(start);
      variables.assigned(target, VariableParser.onlyValue(value));
      return value;
    }
    switch (in.lower()) {
      case "declare", "begin" -> block();
      case "if" -> conditional();
      case "case" -> cases();
      case "loop", "while", "repeat", "for", "foreach" -> loop();
      default -> {
        return simple(start);
      }
    }
    return null;
  }

  private void label() {
    if (in.atOperator("<<")) {
      in.next();
      // A label qualifies the variables of its block.
      scripts.script.addVariables(in.source, Set.of(grammar.names.identifier().lower()));
      if (!in.atOperator(">>")) {
        throw in.expected("`>>`");
      }
      in.next();
    } else if (atLabel()) {
      in.next();
      in.next();
    }
  }

  /** {@code [DECLARE ...] BEGIN ... [EXCEPTION ...] END}. */
  void block() {
    int start = in.start;
    int before = scripts.script.size();
    scripts.declarations();
    in.expect("begin");
    in.acceptAny("atomic", "not atomic");
    scripts.block();
    if (in.accept("exception")) {
      do {
        in.expect(Token.WHEN);
        do {
          in.accept("sqlstate");
          grammar.operands.primary();
        } while (in.accept(Token.OR));
        in.acceptAny("exit", "continue");
        in.expect(Token.THEN);
        branch();
      } while (in.token == Token.WHEN);
    }
    end();
    if (scripts.script.size() == before) {
      scripts.script.add(new Statement.Other("BLOCK", in.source, start, in.previousEnd));
    }
  }

  private void branch() {
    int start = in.start;
    scripts.block();
    grammar.flow.add(new ControlFlow.Branch(grammar.spanFrom(start)));
  }

  private void end(String... kinds) {
    in.expect(Token.END);
    if (kinds.length > 0) {
      in.expectAny(kinds);
    }
    if (in.token == Token.WORD && !in.startsLine()) {
      in.next();
    }
  }

  /** A bad condition costs only itself, not the statements that it guards. */
  private @Nullable Expression condition() {
    int start = in.start;
    int depth = in.depth - (in.token == Token.OPEN ? 1 : 0);
    try {
      Statement evaluation = variables.evaluation(grammar.expressions.list(), start);
      scripts.script.add(evaluation);
      return VariableParser.onlyValue(evaluation);
    } catch (SyntaxError error) {
      while (!error.pastLimit && !in.atStatementEnd() && !atGuardedBlock()) {
        in.next();
      }
      if (!atGuardedBlock()) {
        throw error;
      }
      in.depth = depth;
      scripts.script.fail(error, new Span(in.source, start, Math.max(start, in.previousEnd)));
      return null;
    }
  }

  private boolean atGuardedBlock() {
    return in.token == Token.THEN || in.token == Token.LOOP || in.token == Token.DO;
  }

  private void conditional() {
    in.next();
    do {
      condition();
      in.expect(Token.THEN);
      branch();
    } while (in.acceptAny("elsif", "elseif"));
    if (in.accept(Token.ELSE)) {
      branch();
    }
    end("if");
  }

  private void cases() {
    in.next();
    if (in.token != Token.WHEN) {
      condition();
    }
    do {
      in.expect(Token.WHEN);
      condition();
      in.expect(Token.THEN);
      branch();
    } while (in.token == Token.WHEN);
    if (in.accept(Token.ELSE)) {
      branch();
    }
    in.expect(Token.END);
    in.accept(Token.CASE);
  }

  private void loop() {
    String kind = in.expectWord("a loop");
    List<Expression> range = kind.startsWith("for") ? loopSource() : List.of();
    int start = in.start;
    Expression condition = kind.equals("while") ? condition() : null;
    if (!kind.equals("loop") && !kind.equals("repeat")) {
      in.expectAny("loop", "do");
    }
    scripts.block();
    if (kind.equals("repeat")) {
      in.expect("until");
      condition();
    }
    grammar.flow.add(new ControlFlow.Loop(condition, range, grammar.spanFrom(start)));
    end("loop", "while", "for", "repeat");
  }

  /** Returns the bounds and the step, if it has them. */
  private List<Expression> loopSource() {
    if (!grammar.queries.atQuery()) {
      for (Identifier name : grammar.names.identifiers()) {
        variables.declared(name);
        grammar.assigned(name, null);
      }
      if (in.accept("slice")) {
        in.expect(Token.NUMBER);
      }
      in.expectAny("in", "as");
    }
    if (grammar.queries.atQuery() || in.at("execute") || ChangeParser.startsChange(in.token)) {
      scripts.script.add(new StatementParser(scripts).inner());
      return List.of();
    }
    in.accept("reverse");
    if (in.token == Token.ARRAY && in.peek() != Token.OPEN_BRACKET) {
      in.next();
    }
    List<Expression> range = new ArrayList<>();
    boolean whole = true;
    do {
      Expression bound = condition();
      whole &= bound != null && range.add(bound);
    } while (in.accept(Token.RANGE_DOTS) || in.acceptAny("to", "by"));
    return whole ? range : List.of();
  }

  private @Nullable Statement simple(int start) {
    if (in.at("perform")) {
      return new Statement.Select(
          grammar.selects.select(null, Branch.FIRST), in.source, start, in.previousEnd);
    }
    String verb = in.expectWord(StatementParser.A_STATEMENT);
    switch (verb) {
      case "let" -> {
        return variables.declaration(start);
      }
      case "async" -> {
        return variables.parenthesizedStatement();
      }
      case "return" -> {
        return returned(start);
      }
      case "open" -> {
        grammar.expression();
        in.acceptAny("scroll", "no scroll");
        if (in.accept(Token.USING)) {
          grammar.expression();
        }
        return in.accept(Token.FOR)
            ? new StatementParser(scripts).statement()
            : new Statement.Other("OPEN", in.source, start, in.previousEnd);
      }
      case "exit", "continue", "break", "leave", "iterate" -> {
        if (verb.equals("continue") || verb.equals("iterate")) {
          grammar.flow.add(new ControlFlow.Continue(grammar.spanFrom(start)));
        }
        if (in.token == Token.WORD) {
          in.next();
        }
        return variables.evaluation(
            in.accept(Token.WHEN) ? List.of(grammar.expression()) : List.of(), start);
      }
      case "raise" -> {
        in.acceptAny("debug", "log", "info", "notice", "warning", "exception");
        in.accept("sqlstate");
        List<Expression> arguments =
            in.atStatementEnd() || in.token == Token.USING ? List.of() : grammar.expressions.list();
        List<Expression> details = in.accept(Token.USING) ? grammar.expressions.list() : List.of();
        return new Statement.Evaluate(
            ImpliedNodes.concat(arguments, withoutOptionNames(details)),
            in.source,
            start,
            in.previousEnd);
      }
      case "get", "null", "await", "signal", "resignal" -> {
        return new UtilityParser(grammar, in).skip(verb.toUpperCase(Locale.ROOT), start);
      }
      default -> {
        throw in.error(start, in.previousEnd, "expected a block or a loop after the label");
      }
    }
  }

  private static List<Expression> withoutOptionNames(List<Expression> options) {
    List<Expression> values = new ArrayList<>();
    for (Expression option : options) {
      values.add(
          option instanceof Expression.Call call && call.is(Builtin.EQUALS)
              ? call.arguments().get(1)
              : option);
    }
    return values;
  }

  private @Nullable Statement returned(int start) {
    if (in.accept("query") || (in.token != Token.TABLE && grammar.queries.atQuery())) {
      return new StatementParser(scripts).statement();
    }
    in.accept("next");
    if (in.token == Token.TABLE && in.peek() == Token.OPEN) {
      in.next();
    }
    boolean bare = in.atStatementEnd() || in.token == Token.END;
    return variables.evaluation(bare ? List.of() : List.of(grammar.expression()), start);
  }
}
