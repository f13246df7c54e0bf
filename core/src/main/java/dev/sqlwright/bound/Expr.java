package dev.sqlwright.bound;

import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.syntax.tree.CallForm;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression. Names are resolved and parentheses are gone. Aggregates and window functions
 * are not here: {@link Relation.Aggregate} and {@link Relation.Window} compute them, and the
 * expression holds a {@link ColumnRef} whose span is the whole call.
 */
public sealed interface Expr {
  Span span();

  SqlType BOOLEAN = SqlType.of(SqlType.Kind.BOOLEAN);

  /** {@link SqlType#UNKNOWN} unless the type is certain. */
  default SqlType type() {
    return BOOLEAN;
  }

  /** A column of the operator's input or, inside a subquery, of an enclosing query. */
  record ColumnRef(Column column, Span span) implements Expr {
    @Override
    public SqlType type() {
      return column.type();
    }
  }

  /**
   * A name that several inputs could own, or (with no candidates) that none has. We never guess.
   */
  record Unresolved(String name, List<Column> candidates, Span span) implements Expr {
    @Override
    public SqlType type() {
      return SqlType.UNKNOWN;
    }
  }

  /**
   * The natural reading of a name that an incomplete catalog cannot prove: the subquery's own table
   * though an outer one could own the name, or a select alias though a real column could hide it.
   * Reports use {@code value}; no rewrite rests on it.
   */
  record Assumed(Expr value, Span span) implements Expr {
    @Override
    public SqlType type() {
      return value.type();
    }
  }

  /**
   * A constant. {@code DATE '2024-01-01'} is a {@link Cast} of a string; {@code -5} is one number.
   *
   * @param value a string's content with escapes decoded, a number's digits, "true" or "false"
   */
  record Literal(Literal.Kind kind, String value, SqlType type, Span span) implements Expr {
    private static final Pattern CLOCK_WORD =
        Pattern.compile(
            "(?<![a-z]|[a-z]_)(now|today|yesterday|tomorrow)(?!_?[a-z])", Pattern.CASE_INSENSITIVE);

    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      STRING
    }

    /**
     * Whether, taken for a date or a time, it is read from the clock: {@code 'today'}, {@code
     * '10:00 today'}, or the range {@code '[today,)'}.
     */
    public boolean isClockWord() {
      return kind == Literal.Kind.STRING && CLOCK_WORD.matcher(value).find();
    }
  }

  /**
   * {@code INTERVAL '7' DAY}, {@code INTERVAL n DAY} or, with no unit, {@code INTERVAL '7 days'}.
   */
  record Interval(Expr amount, @Nullable String unit, Span span) implements Expr {
    @Override
    public SqlType type() {
      return SqlType.of(SqlType.Kind.INTERVAL);
    }
  }

  /** A word that is an argument but no value, in lower case: a date part, or TRIM's BOTH. */
  record Keyword(String word, Span span) implements Expr {
    @Override
    public SqlType type() {
      return SqlType.UNKNOWN;
    }
  }

  /** A value from outside the query: a parameter, placeholder, variable or lambda argument. */
  record Parameter(String name, Span span) implements Expr {
    /**
     * Whether it takes the next value in order, so that each mark stands for a value of its own.
     */
    public boolean isAnonymous() {
      return name.equals("?") || name.equals("%s");
    }

    /**
     * Whether it is such as {@code :day}, of which some drivers make a new parameter at each mark.
     */
    public boolean mayBeNumberedApart() {
      return span.text().startsWith(":");
    }

    /** Whether it is such as {@code $1}. */
    public boolean isNumbered() {
      return name.length() > 1 && name.charAt(0) == '$' && Character.isDigit(name.charAt(1));
    }

    @Override
    public SqlType type() {
      return SqlType.UNKNOWN;
    }
  }

  record And(List<Expr> terms, Span span) implements Expr {}

  record Or(List<Expr> terms, Span span) implements Expr {}

  record Not(Expr operand, Span span) implements Expr {}

  record Compare(Comparison operator, Expr left, Expr right, Span span) implements Expr {}

  record Between(Expr value, Expr low, Expr high, boolean negated, Span span) implements Expr {}

  record InList(Expr value, List<Expr> items, boolean negated, Span span) implements Expr {}

  record IsNull(Expr value, boolean negated, Span span) implements Expr {}

  /** A searched CASE or, with an operand, a simple one. */
  record Case(
      @Nullable Expr operand, List<When> arms, @Nullable Expr otherwise, SqlType type, Span span)
      implements Expr {
    public record When(Expr condition, Expr result) {}
  }

  /** Any spelling of a cast; {@code lenient} for TRY_CAST and SAFE_CAST. */
  record Cast(Expr value, SqlType type, boolean lenient, Span span) implements Expr {}

  /**
   * Every other function, operator and special form, with its arguments in the order written.
   *
   * @param name in lower case: "coalesce", "myschema.f", "+", "||", "like", "is true", "extract",
   *     "current_date", "row", "array". NOT LIKE is a {@link Not} around "like". A struct or SUPER
   *     path step is "." with a {@link Keyword}, and a subscript is "[]".
   */
  record Call(String name, List<Expr> arguments, CallForm form, SqlType type, Span span)
      implements Expr, FunctionCall {
    public Call(String name, List<Expr> arguments, SqlType type, Span span) {
      this(name, arguments, CallForm.PLAIN, type, span);
    }

    @Override
    public String function() {
      return name;
    }

    public boolean isArithmetic() {
      return switch (builtin()) {
        case PLUS, MINUS, TIMES, DIVIDE, REMAINDER -> true;
        default -> false;
      };
    }

    /** Whether it is {@code (a, b)}, a star as an argument, or a table's name as a value. */
    public boolean isRow() {
      return is(Builtin.ROW);
    }

    /**
     * Whether it is a star as an argument or a table's name as a value, which has that table's
     * type.
     */
    public boolean isWholeRow() {
      return isRow()
          && (form == CallForm.STAR
              || arguments.stream().allMatch(field -> field.span().equals(span)));
    }

    /** Whether it gives a field, an element or a slice of its first argument. */
    public boolean takesPart() {
      return is(Builtin.FIELD, Builtin.SUBSCRIPT, Builtin.SLICE);
    }

    /** Whether it applies an operator to ANY or ALL of its other arguments. */
    public boolean isQuantified() {
      return name.endsWith(" any") || name.endsWith(" all");
    }

    public FunctionTraits traits() {
      return Functions.of(name);
    }
  }

  /**
   * Some row of {@code source} holds these keys in these columns. Nobody writes this: it is what a
   * join implies about one of its inputs.
   */
  record KeyIn(List<Expr> keys, Relation.Scan source, List<Column> sourceColumns, Span span)
      implements Expr {}

  /**
   * A query inside an expression.
   *
   * @param operands the left side of IN, ANY or ALL, a row's fields apart; otherwise empty
   * @param comparison for ANY and ALL. IN is ANY with EQUAL; NOT IN and NOT EXISTS are in a {@link
   *     Not}.
   * @param outerColumns the columns of enclosing queries that it reads, at any depth; empty when it
   *     is not correlated
   */
  record Subquery(
      Subquery.Kind kind,
      List<Expr> operands,
      @Nullable Comparison comparison,
      Query query,
      List<Column> outerColumns,
      SqlType type,
      Span span)
      implements Expr {
    /** Whether it is {@code IN (query)}, which {@code = ANY} spells too. */
    public boolean isIn() {
      return kind == Kind.ANY && comparison == Comparison.EQUAL;
    }

    public enum Kind {
      SCALAR,
      ARRAY,
      EXISTS,
      ANY,
      ALL
    }
  }
}
