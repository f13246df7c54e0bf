package dev.sqlwright.syntax.grammar;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.LiteralParser;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.DataType;
import dev.sqlwright.syntax.tree.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Data types. */
public final class TypeParser {
  private final Grammar grammar;
  private final Tokens in;

  TypeParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  public static boolean isBuiltIn(String word) {
    return switch (word) {
      case "date", "time", "datetime", "timestamp", "timestamptz", "timetz" -> true;
      case "timestamp_ntz", "timestamp_ltz", "timestamp_tz" -> true;
      case "numeric", "bignumeric", "decimal", "bigdecimal", "number", "real", "double", "float" ->
          true;
      case "int", "integer", "bigint", "smallint", "tinyint", "boolean", "bit" -> true;
      case "char", "character", "varchar", "string", "text", "binary", "varbinary" -> true;
      case "json", "variant", "object", "uuid", "ipaddress" -> true;
      default -> false;
    };
  }

  public DataType type() {
    int start = in.start;
    if (in.token == Token.TABLE || in.token == Token.NULL) {
      return typeAfter(in.expectWord("a type"), start);
    }
    Identifier first = grammar.names.identifier("a type");
    // In quotes it is PostgreSQL's type of one byte, which the functions of CHAR turn into text.
    String name = first.quoted() && first.lower().equals("char") ? "\"char\"" : first.lower();
    return typeAfter(in.token == Token.DOT ? qualified(name) : name, start);
  }

  /** Consumes {@code int, text}. */
  public void types() {
    do {
      type();
    } while (in.accept(Token.COMMA));
  }

  private String qualified(String first) {
    StringBuilder name = new StringBuilder(first);
    while (in.accept(Token.DOT)) {
      name.append('.').append(grammar.names.label().lower());
    }
    return name.substring(first.equals("pg_catalog") ? first.length() + 1 : 0);
  }

  /** The rest of a type whose first word has been consumed. */
  public DataType typeAfter(String first, int start) {
    String name = in.token.isWord() ? withLaterWords(first) : first;
    List<String> arguments = List.of();
    List<DataType.Field> fields = List.of();
    if (isComposite(name)) {
      fields =
          fields(name.equals("array") || name.equals("map") ? () -> field(null) : this::namedField);
    } else if (in.token == Token.OPEN && in.peek() != Token.PLUS) {
      arguments = arguments();
    }
    if (in.token.isWord() && (name.equals("time") || name.equals("timestamp"))) {
      name = withZone(name);
    }
    DataType type = new DataType(name, arguments, fields, start, in.previousEnd);
    while (arraySuffix()) {
      in.extendChain();
      type =
          new DataType(
              "array", List.of(), List.of(new DataType.Field(null, type)), start, in.previousEnd);
    }
    return type;
  }

  private String withLaterWords(String first) {
    switch (first) {
      case "double" -> {
        return in.accept("precision") ? "double precision" : first;
      }
      case "national" -> {
        return withLaterWords(in.expectAny("character", "char"));
      }
      case "character", "char", "nchar", "bit", "binary" -> {
        return in.accept("varying") ? first + " varying" : first;
      }
      case "interval" -> {
        String unit = new LiteralParser(grammar, in).unit();
        return unit == null ? first : first + " " + unit;
      }
      case "any" -> {
        return in.accept("type") ? "any type" : first;
      }
      default -> {
        return first;
      }
    }
  }

  private String withZone(String name) {
    if (in.accept("with time zone")) {
      return name + " with time zone";
    }
    if (in.accept("with local time zone")) {
      return name + " with local time zone";
    }
    return in.accept("without time zone") ? name + " without time zone" : name;
  }

  private List<String> arguments() {
    in.next();
    List<String> arguments = new ArrayList<>(2);
    do {
      int from = in.start;
      in.accept(Token.DASH);
      if (in.token != Token.NUMBER && in.token != Token.STRING && !grammar.names.atName()) {
        throw in.expected("a length or a precision");
      }
      in.next();
      arguments.add(in.text.substring(from, in.previousEnd).toLowerCase(Locale.ROOT));
      if (in.token == Token.WORD) {
        in.acceptAny("char", "byte");
      }
    } while (in.accept(Token.COMMA));
    in.closeList();
    return arguments;
  }

  private boolean arraySuffix() {
    boolean keyword = in.token == Token.ARRAY && in.has(Capability.BARE_SESSION_FUNCTIONS);
    if (keyword) {
      in.next();
    }
    if (in.token != Token.OPEN_BRACKET || !in.has(Capability.OPEN_OPERATORS)) {
      return keyword;
    }
    in.next();
    in.accept(Token.NUMBER);
    in.expect(Token.CLOSE_BRACKET);
    return true;
  }

  private static boolean isComposite(String name) {
    return switch (name) {
      case "array", "struct", "map", "row", "object", "range", "table", "uniontype" -> true;
      default -> false;
    };
  }

  private List<DataType.Field> fields(Supplier<DataType.Field> field) {
    boolean angled = in.token == Token.LESS;
    if (!angled && in.token != Token.OPEN) {
      in.accept(Token.NOT_EQUAL);
      return List.of();
    }
    in.descend();
    in.next();
    List<DataType.Field> fields = new ArrayList<>();
    if (in.token != Token.GREATER && in.token != Token.CLOSE) {
      do {
        fields.add(field.get());
      } while (in.accept(Token.COMMA));
    }
    in.ascend();
    if (!angled) {
      in.closeList();
    } else if (in.charAt(in.start) == '>') {
      // The lexer reads the end of `ARRAY<ARRAY<INT>>` as a shift.
      in.skipTo(in.start + 1);
    } else {
      throw in.expected("`,` or `>`");
    }
    return fields;
  }

  private DataType.Field namedField() {
    Identifier name = null;
    if (atFieldName()) {
      name = grammar.names.label();
      in.accept(Token.COLON);
    }
    return field(name);
  }

  private DataType.Field field(@Nullable Identifier name) {
    DataType type = type();
    while (in.token.isWord()) {
      if (in.acceptAny("comment", "collate", "default")) {
        grammar.operands.primary();
      } else if (in.accept("options")) {
        grammar.options().list();
      } else if (!in.accept("not null")) {
        break;
      }
    }
    return new DataType.Field(name, type);
  }

  private boolean atFieldName() {
    Token following = in.peek();
    boolean twoWordType =
        in.at("double precision") || in.at("timestamp with") || in.at("time with");
    return following == Token.COLON
        || (following.isWord() && following != Token.NOT && !twoWordType)
        || following == Token.QUOTED_NAME;
  }
}
