package dev.sqlwright.syntax.expression;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.grammar.OptionGrammar;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The standard's JSON and XML functions, whose arguments are mixed with many clauses. */
public final class DocumentFunctionParser {
  private final Grammar grammar;
  private final Tokens in;

  /** Loaded only when a clause is met. */
  private static final class Clauses {
    static final OptionGrammar ALL =
        new OptionGrammar(
            """
            format json encoding utf8|utf16|utf32
            format json
            returning <type>
            null|absent on null
            with|without unique keys?
            with|without conditional|unconditional? array? wrapper
            keep|omit quotes on scalar string
            keep|omit quotes
            error|null|true|false|unknown on error|empty
            empty array|object? on error|empty
            by ref|value
            preserve|strip whitespace
            no? indent
            """);
  }

  public DocumentFunctionParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  public static boolean handles(String name) {
    return switch (name) {
      case "json", "json_object", "json_array", "json_objectagg", "json_arrayagg" -> true;
      case "json_exists", "json_query", "json_value", "json_serialize" -> true;
      case "xmlelement", "xmlpi", "xmlparse", "xmlserialize", "xmlroot", "xmlexists" -> true;
      default -> false;
    };
  }

  /** From the opening parenthesis on; null in the dialects where these are ordinary calls. */
  @Nullable Expression call(String name, int start) {
    if (!in.has(Capability.BARE_SESSION_FUNCTIONS)) {
      return null;
    }
    in.next();
    List<Expression> arguments = new ArrayList<>();
    if (name.startsWith("xml")) {
      xmlArguments(name, arguments);
    } else {
      clauses(arguments);
      if (in.token != Token.CLOSE) {
        do {
          if (in.at("key")
              && (in.peek() == Token.STRING || OperandParser.startsValue(in.peek()))
              && !in.peekWord().equals("value")) {
            in.next();
          }
          arguments.add(grammar.calls.argument());
          clauses(arguments);
        } while (in.accept(Token.COMMA)
            || in.accept(Token.COLON)
            || in.acceptAny("value", "passing")
            || passedName(arguments));
      }
      if (in.token == Token.ORDER) {
        for (SortKey key : grammar.order.orderBy().keys()) {
          arguments.add(key.expression());
        }
        clauses(arguments);
      }
    }
    return grammar.calls.close(name, false, arguments, start);
  }

  /** The {@code AS name} after {@code PASSING x FORMAT JSON}; true if more arguments follow. */
  private boolean passedName(List<Expression> arguments) {
    if (in.accept(Token.AS)) {
      grammar.names.label();
      clauses(arguments);
    }
    return in.accept(Token.COMMA);
  }

  /** The value of a DEFAULT clause may be the result, so it joins the arguments. */
  private void clauses(List<Expression> arguments) {
    options();
    while (in.accept(Token.DEFAULT)) {
      arguments.add(grammar.expression());
      in.expectAny("on error", "on empty");
      options();
    }
  }

  void options() {
    if (in.token.isWord()) {
      Clauses.ALL.acceptAll(grammar);
    }
  }

  private void xmlArguments(String name, List<Expression> arguments) {
    switch (name) {
      case "xmlelement", "xmlpi" -> {
        in.expect("name");
        grammar.names.label();
        while (in.accept(Token.COMMA)) {
          arguments.add(grammar.calls.argument());
        }
      }
      case "xmlroot" -> {
        arguments.add(grammar.expression());
        in.expect(Token.COMMA);
        in.expect("version");
        if (!in.accept("no value")) {
          arguments.add(grammar.expression());
        }
        if (in.accept(Token.COMMA)) {
          in.expectAny("standalone yes", "standalone no value", "standalone no");
        }
      }
      default -> {
        in.acceptAny("document", "content");
        arguments.add(grammar.expression());
        if (in.accept(Token.AS)) {
          grammar.types.type();
        } else if (in.accept("passing")) {
          clauses(arguments);
          arguments.add(grammar.expression());
        }
        clauses(arguments);
      }
    }
  }

  /** JSON_TABLE or XMLTABLE from its parenthesis on. The names of its columns go to the list. */
  public Expression.Call table(String name, int start, List<Identifier> columns) {
    in.expect(Token.OPEN);
    List<Expression> arguments = new ArrayList<>();
    do {
      clauses(arguments);
      arguments.add(grammar.calls.argument());
      clauses(arguments);
    } while (in.accept("passing") || passedName(arguments));
    in.expect("columns");
    columns(columns, arguments);
    clauses(arguments);
    in.expect(Token.CLOSE);
    return ImpliedNodes.function(name, arguments, start, in.previousEnd);
  }

  private void columns(List<Identifier> columns, List<Expression> arguments) {
    boolean parenthesized = in.accept(Token.OPEN);
    do {
      if (parenthesized && in.accept("nested")) {
        in.accept("path");
        grammar.names.string();
        passedName(arguments);
        in.expect("columns");
        in.descend();
        columns(columns, arguments);
        in.ascend();
      } else {
        columns.add(grammar.names.identifier());
        if (!in.accept("for ordinality")) {
          columnDetails(arguments);
        }
      }
    } while (in.accept(Token.COMMA));
    if (parenthesized) {
      in.closeList();
    }
  }

  private void columnDetails(List<Expression> arguments) {
    grammar.types.type();
    while (true) {
      if (in.acceptAny("path", "default")) {
        arguments.add(grammar.expression());
        in.acceptAny("on error", "on empty");
      } else if (!in.acceptAny("exists", "not null") && !Clauses.ALL.accept(grammar)) {
        return;
      }
    }
  }
}
