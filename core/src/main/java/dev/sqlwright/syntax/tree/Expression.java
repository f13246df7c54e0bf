package dev.sqlwright.syntax.tree;

import dev.sqlwright.dialect.Builtin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value or a condition. */
public sealed interface Expression extends Node {

  /**
   * {@code a}, {@code t.a} or {@code t.a.field}: only the binder can tell which part is the column.
   *
   * @param variable the first part is also a variable or parameter of the enclosing script
   */
  record ColumnRef(List<Identifier> parts, boolean variable, int start, int end)
      implements Expression {}

  /**
   * A constant. A minus sign before a number is part of it.
   *
   * @param value a string without quotes or escapes, a number as written, {@code true}, {@code
   *     false}, {@code null} or {@code default}
   */
  record Literal(Kind kind, String value, int start, int end) implements Expression {
    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      STRING,
      BYTES,
      /** The keyword DEFAULT in VALUES or SET. */
      DEFAULT
    }
  }

  /**
   * A value supplied from outside, as written: {@code :name}, {@code @name}, {@code ?}, {@code $1},
   * {@code %s}, {@code %(name)s}, {@code ${name}} or {@code {{name}}}.
   */
  record Parameter(String text, int start, int end) implements Expression {
    /** Whether the driver fills it in by formatting the text, in which each other % is doubled. */
    public boolean isPercentFormat() {
      return text.startsWith("%");
    }
  }

  /** A word that names no column, in lower case: the {@code day} of {@code DATEADD(day, 1, d)}. */
  record DatePart(String name, int start, int end) implements Expression {}

  /** {@code INTERVAL '1 day'} or {@code INTERVAL n HOUR}; the unit is in lower case as written. */
  record Interval(Expression value, @Nullable String unit, int start, int end)
      implements Expression {}

  /**
   * {@code *}, {@code t.*} or {@code f(x).*}, in a select list or as an argument.
   *
   * @param qualifier a {@link ColumnRef} for {@code t.*}
   * @param except the names of EXCEPT or EXCLUDE
   * @param ilike the pattern of {@code * ILIKE '%id%'}
   */
  record Star(
      @Nullable Expression qualifier,
      List<Name> except,
      List<SelectItem> replace,
      List<Rename> rename,
      @Nullable String ilike,
      int start,
      int end)
      implements Expression {
    public record Rename(Identifier from, Identifier to) {}
  }

  /**
   * A function, an operator or a special form.
   *
   * <p>Operators go by their symbol ({@code !=} becomes {@code <>}, and a unary minus has one
   * argument) or their words: {@code not}, {@code between}, {@code like}, {@code ilike}, {@code
   * rlike}, {@code similar to} (each also as {@code not like} and so on; ESCAPE is a third
   * argument), {@code like any}, {@code is null}, {@code is not null}, {@code is true}, {@code is
   * distinct from}, {@code at time zone}, {@code collate}, {@code []} for a subscript, {@code (+)}
   * for the outer join mark, {@code in unnest} and {@code = any} over an array.
   *
   * <p>Special forms are functions with their arguments in written order: {@code extract(part, x)},
   * {@code substring}, {@code position}, {@code trim} (the string first; {@code ltrim} and {@code
   * rtrim} for one side), {@code current_date} and {@code sysdate} without parentheses, {@code
   * array} for {@code [1, 2]}, {@code row} for {@code (a, b)}, {@code struct} with {@link Named}
   * fields, and {@code rollup}, {@code cube} and {@code grouping sets} in GROUP BY.
   *
   * @param name in lower case, with any schema: {@code util.to_eur}
   */
  record Call(
      String name,
      CallForm form,
      List<Expression> arguments,
      @Nullable Modifiers modifiers,
      int start,
      int end)
      implements Expression {
    public boolean is(Builtin function) {
      return name.equals(function.spelling());
    }

    public boolean is(Builtin one, Builtin other) {
      return is(one) || is(other);
    }

    public boolean operator() {
      return form == CallForm.OPERATOR;
    }

    /**
     * What only aggregates and window functions take.
     *
     * @param orderBy inside the parentheses, or of WITHIN GROUP
     * @param filter of {@code FILTER (WHERE ...)}, or the key of {@code HAVING MAX key}
     */
    public record Modifiers(
        boolean distinct,
        boolean ignoresNulls,
        List<SortKey> orderBy,
        @Nullable Expression filter,
        @Nullable Window over) {
      public static final Modifiers NONE = new Modifiers(false, false, List.of(), null, null);
    }
  }

  /** An argument {@code name => value}, or a field {@code value AS name} of a struct. */
  record Named(Identifier name, Expression value, int start, int end) implements Expression {}

  record And(List<Expression> operands, int start, int end) implements Expression {}

  record Or(List<Expression> operands, int start, int end) implements Expression {}

  record Case(
      @Nullable Expression operand,
      List<When> arms,
      @Nullable Expression otherwise,
      int start,
      int end)
      implements Expression {
    public record When(Expression condition, Expression result) {}
  }

  /**
   * CAST, CONVERT, {@code ::} or a typed literal such as {@code DATE '2024-01-01'}.
   *
   * @param safe it gives NULL instead of failing, as TRY_CAST does
   */
  record Cast(Expression operand, DataType type, boolean safe, int start, int end)
      implements Expression {}

  record InList(Expression operand, boolean negated, List<Expression> items, int start, int end)
      implements Expression {}

  record InQuery(Expression operand, boolean negated, Query query, int start, int end)
      implements Expression {}

  /** {@code x > ALL (query)}, or ANY when {@code all} is false. */
  record Quantified(
      Expression operand, String operator, boolean all, Query query, int start, int end)
      implements Expression {}

  record Exists(Query query, int start, int end) implements Expression {}

  /**
   * A query as a value, parentheses included. {@code ARRAY(query)} is a call on one, and so is a
   * table function's {@code TABLE t} argument.
   */
  record Subquery(Query query, int start, int end) implements Expression {}

  /** A field of something that is not a plain name: {@code a[0].b}, {@code (a).b}, {@code a:b}. */
  record Field(Expression base, Identifier name, int start, int end) implements Expression {}

  record Lambda(List<Identifier> parameters, Expression body, int start, int end)
      implements Expression {}
}
