package dev.sqlwright.syntax.query;

import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.Precedence;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.grammar.OptionGrammar;
import dev.sqlwright.syntax.lexer.Characters;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Alias;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.List;

/** What reshapes the item before it: PIVOT, UNPIVOT, TABLESAMPLE and MATCH_RECOGNIZE. */
public final class TableOperatorParser {
  private static final OptionGrammar ROW_PATTERN_OPTIONS =
      new OptionGrammar(
          """
          show|omit empty matches
          with unmatched rows
          after match skip past last row
          after match skip to next row
          after match skip to first|last? <name>
          initial|seek
          """);

  private static final OptionGrammar RESAMPLE_OPTIONS =
      new OptionGrammar("using <name> increment by <expression>");

  private final Grammar grammar;
  private final Tokens in;

  public TableOperatorParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  static boolean starts(Tokens in) {
    return switch (in.token) {
      case PIVOT, UNPIVOT, TABLESAMPLE, MATCH_RECOGNIZE -> true;
      case SAMPLE -> in.has(Capability.STAGES);
      case WORD -> in.has(Capability.STAGES) && in.at("resample");
      default -> false;
    };
  }

  FromItem apply(FromItem input, int start) {
    switch (in.token) {
      case PIVOT -> {
        return pivot(input, start);
      }
      case UNPIVOT -> {
        return unpivot(input, start);
      }
      case MATCH_RECOGNIZE -> {
        return matchRecognize(input, start);
      }
      default -> {
        List<Expression> arguments = sample();
        FromItem sampled = new FromItem.Sampled(input, arguments, start, in.previousEnd);
        Alias alias = grammar.from.alias();
        return alias == null
            ? sampled
            : new FromItem.Aliased(sampled, alias, start, in.previousEnd);
      }
    }
  }

  /** Gives the size of the sample and its seed, where they are written as expressions. */
  List<Expression> sample() {
    List<Expression> arguments = new ArrayList<>();
    if (in.accept("resample")) {
      in.expect(Token.OPEN);
      RESAMPLE_OPTIONS.acceptAll(grammar);
      if (in.accept("partition by")) {
        grammar.expressions.list();
      }
      if (in.accept("metadata_columns")) {
        grammar.selects.items();
      }
      in.expect(Token.CLOSE);
      return arguments;
    }
    in.next();
    if (in.token != Token.OPEN) {
      grammar.names.name();
    }
    in.expect(Token.OPEN);
    if (in.accept("bucket")) {
      in.expect(Token.NUMBER);
      in.expect("out of");
      in.expect(Token.NUMBER);
      if (in.accept(Token.ON)) {
        grammar.expression();
      }
    } else {
      arguments.addAll(grammar.expressions.list());
      in.acceptAny("percent", "rows");
    }
    in.expect(Token.CLOSE);
    if (in.acceptAny("repeatable", "seed")) {
      arguments.addAll(grammar.expressions.parenthesizedList());
    }
    return arguments;
  }

  private FromItem pivot(FromItem input, int start) {
    in.require(Capability.PIVOT, "PIVOT");
    in.next();
    in.expect(Token.OPEN);
    List<SelectItem> aggregates = grammar.selects.items();
    in.expect(Token.FOR);
    Expression key = grammar.expressions.expression(Precedence.OTHER);
    List<Expression> keys =
        key instanceof Expression.Call row && row.is(Builtin.ROW) ? row.arguments() : List.of(key);
    if (in.token == Token.COMMA) {
      keys = new ArrayList<>(keys);
      while (in.accept(Token.COMMA)) {
        keys.add(grammar.expressions.expression(Precedence.OTHER));
      }
    }
    in.expect(Token.IN);
    List<SelectItem> values = pivotValues();
    if (in.accept("default on null")) {
      grammar.expressions.parenthesizedList();
    }
    in.expect(Token.CLOSE);
    return new FromItem.Pivot(
        input, aggregates, keys, values, grammar.from.alias(), start, in.previousEnd);
  }

  private List<SelectItem> pivotValues() {
    int start = in.start;
    in.expect(Token.OPEN);
    List<SelectItem> values = List.of();
    if (in.accept(Token.ANY)) {
      if (in.token == Token.ORDER) {
        grammar.order.orderBy();
      }
    } else if (grammar.queries.atQuery()) {
      Query query = grammar.queries.query();
      in.expect(Token.CLOSE);
      return List.of(ImpliedNodes.item(new Expression.Subquery(query, start, in.previousEnd)));
    } else {
      values = grammar.selects.items();
    }
    in.closeList();
    return values;
  }

  private FromItem unpivot(FromItem input, int start) {
    in.require(Capability.PIVOT, "UNPIVOT");
    in.next();
    boolean includeNulls = in.accept("include nulls");
    in.accept("exclude nulls");
    in.expect(Token.OPEN);
    List<Identifier> valueColumns = grammar.names.oneOrList();
    in.expect(Token.FOR);
    Identifier nameColumn = grammar.names.identifier();
    in.expect(Token.IN);
    in.expect(Token.OPEN);
    List<List<Expression.ColumnRef>> groups = new ArrayList<>();
    do {
      groups.add(unpivotGroup());
    } while (in.accept(Token.COMMA));
    in.closeList();
    in.expect(Token.CLOSE);
    return new FromItem.Unpivot(
        input,
        includeNulls,
        valueColumns,
        nameColumn,
        groups,
        grammar.from.alias(),
        start,
        in.previousEnd);
  }

  private List<Expression.ColumnRef> unpivotGroup() {
    boolean several = in.accept(Token.OPEN);
    List<Expression.ColumnRef> columns = new ArrayList<>();
    do {
      Name name = grammar.names.name();
      columns.add(new Expression.ColumnRef(name.parts(), false, name.start(), name.end()));
    } while (several && in.accept(Token.COMMA));
    if (several) {
      in.closeList();
    }
    if (in.accept(Token.AS) || (in.token != Token.COMMA && in.token != Token.CLOSE)) {
      grammar.operands.primary();
    }
    return columns;
  }

  private FromItem matchRecognize(FromItem input, int start) {
    in.require(Capability.MATCH_RECOGNIZE, "MATCH_RECOGNIZE");
    in.next();
    in.expect(Token.OPEN);
    List<Expression> partitionBy =
        in.accept("partition by") ? grammar.expressions.list() : List.of();
    List<SortKey> orderBy = in.token == Token.ORDER ? grammar.order.orderBy().keys() : List.of();
    List<SelectItem> measures = in.at("measures") ? measures() : List.of();
    boolean allRows = !in.accept("one row per match") && in.accept("all rows per match");
    List<Expression> definitions = patternAndDefinitions();

    if (in.accept("options")) {
      grammar.options().list();
    }
    in.expect(Token.CLOSE);
    return new FromItem.MatchRecognize(
        input,
        partitionBy,
        orderBy,
        measures,
        allRows,
        definitions,
        grammar.from.alias(),
        start,
        in.previousEnd);
  }

  public List<SelectItem> measures() {
    in.next();
    boolean outer = grammar.inRowPattern;
    grammar.inRowPattern = true;
    List<SelectItem> measures = grammar.selects.items();
    grammar.inRowPattern = outer;
    return measures;
  }

  public static boolean atPattern(Tokens in) {
    return in.at("after match") || in.at("initial") || in.at("seek") || in.at("pattern");
  }

  public List<Expression> patternAndDefinitions() {
    boolean outer = grammar.inRowPattern;
    grammar.inRowPattern = true;
    ROW_PATTERN_OPTIONS.acceptAll(grammar);
    in.expect("pattern");
    rowPattern();
    if (in.accept("subset")) {
      grammar.expressions.list();
    }
    List<Expression> definitions = new ArrayList<>();
    if (in.accept("define")) {
      do {
        grammar.names.identifier();
        in.expect(Token.AS);
        definitions.add(grammar.expression());
      } while (in.accept(Token.COMMA));
    }
    grammar.inRowPattern = outer;
    return definitions;
  }

  /** A regular expression over pattern variables, which has tokens of its own. */
  private void rowPattern() {
    if (in.token != Token.OPEN) {
      throw in.expected("`(`");
    }
    int at = in.end;
    for (int open = 1; open > 0; at++) {
      char c = in.charAt(at);
      open += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (!Characters.isNamePart(c) && !Characters.isSpace(c) && "()|*+?{},^$-\"`".indexOf(c) < 0) {
        throw in.error(at, Math.min(at + 1, in.text.length()), "expected a row pattern or `)`");
      }
    }
    in.ascend();
    in.skipTo(at);
  }
}
