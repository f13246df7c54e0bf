package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.date.DateGrain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an expression computes, apart from its spelling. Two expressions with equal forms give the
 * same value for every row, unless one overflows. It sees through the order of operands, BETWEEN,
 * IN lists, and the casts that PostgreSQL spells out in the stored text of a view.
 *
 * @param operands a set where their order does not matter
 */
public record NormalForm(Object label, Collection<NormalForm> operands) {
  private enum Connective {
    AND,
    OR
  }

  public static NormalForm of(Expr expr) {
    if (expr instanceof Expr.And || expr instanceof Expr.Or) {
      return connect(
          expr instanceof Expr.And ? Connective.AND : Connective.OR, Exprs.children(expr));
    } else if (expr instanceof Expr.Between between && !between.negated()) {
      return connect(Connective.AND, Conditions.comparisons(between));
    } else if (expr instanceof Expr.Compare compare) {
      return comparison(compare);
    } else if (expr instanceof Expr.Cast cast && changesNothing(cast)) {
      return of(cast.value());
    } else if (expr instanceof Expr.Case choice) {
      return choice(choice);
    }
    Expr.InList list = asList(expr);
    if (list != null) {
      return of(list);
    }
    List<Expr> equalities = asEqualities(expr);
    if (!equalities.isEmpty()) {
      return connect(Connective.OR, equalities);
    }
    if (expr instanceof Expr.InList in && in.negated()) {
      return new NormalForm(
          Expr.Not.class, List.of(of(new Expr.InList(in.value(), in.items(), false, in.span()))));
    }
    return expr instanceof Expr.Call call
        ? call(call)
        : new NormalForm(List.of(expr.getClass(), Exprs.label(expr)), all(Exprs.children(expr)));
  }

  /** The forms that must all be true for this one to be. */
  public Collection<NormalForm> conjuncts() {
    return label == Connective.AND ? operands : Set.of(this);
  }

  /** The forms of which one must be true for this one to be. */
  public Collection<NormalForm> disjuncts() {
    return label == Connective.OR ? operands : Set.of(this);
  }

  private static List<NormalForm> all(List<Expr> exprs) {
    boolean pads = exprs.stream().anyMatch(expr -> expr.type().kind() == SqlType.Kind.CHAR);
    return pads ? allTyped(exprs) : exprs.stream().map(NormalForm::of).toList();
  }

  private static List<NormalForm> allTyped(List<Expr> exprs) {
    return exprs.stream().map(NormalForm::typed).toList();
  }

  /**
   * The form of a value that may meet a CHAR. There the trailing blanks of a TEXT count, and those
   * of a VARCHAR do not.
   */
  private static NormalForm typed(Expr value) {
    return isCastToText(value) ? new NormalForm(Expr.Cast.class, List.of(of(value))) : of(value);
  }

  /** Whether the value has the form of its operand, but is a TEXT where that may be a VARCHAR. */
  public static boolean isCastToText(Expr value) {
    return value instanceof Expr.Cast cast && changesNothing(cast);
  }

  private static NormalForm connect(Connective connective, List<? extends Expr> terms) {
    Set<NormalForm> forms = new HashSet<>();
    for (Expr term : terms) {
      NormalForm form = of(term);
      forms.addAll(form.label == connective ? form.operands : Set.of(form));
    }
    return forms.size() == 1 ? forms.iterator().next() : new NormalForm(connective, forms);
  }

  private static NormalForm comparison(Expr.Compare compare) {
    // Of two strings, neither has a type but by its cast.
    boolean strings =
        Exprs.children(compare).stream()
            .allMatch(
                side -> side instanceof Expr.Cast cast && Literals.text(cast.value()) != null);
    NormalForm left = strings ? of(compare.left()) : beside(compare.left(), compare.right().type());
    NormalForm right =
        strings ? of(compare.right()) : beside(compare.right(), compare.left().type());
    Comparison operator = compare.operator();
    if (operator == operator.mirrored()) {
      return new NormalForm(operator, new HashSet<>(List.of(left, right)));
    }
    return operator == Comparison.GREATER || operator == Comparison.GREATER_OR_EQUAL
        ? new NormalForm(operator.mirrored(), List.of(right, left))
        : new NormalForm(operator, List.of(left, right));
  }

  /** The form of a value that meets one of this type, without a cast that the meeting implies. */
  private static NormalForm beside(Expr value, SqlType other) {
    if (value instanceof Expr.Cast cast && !cast.lenient()) {
      Expr inner = cast.value();
      SqlType type = cast.type();
      boolean takesType =
          Literals.text(inner) != null
              && type.kind() == other.kind()
              && type.size() == 0
              && (type.isZoneless()
                  || type.kind() == SqlType.Kind.VARCHAR
                  || type.name().equals("bpchar"))
              && !type.roundsSeconds();
      if (takesType || (other.isExactNumber() && keepsNumber(cast))) {
        return beside(inner, other);
      }
    }
    if (other.kind() == SqlType.Kind.CHAR) {
      return typed(value);
    }
    String text = other.isZoneless() ? Literals.text(value) : null;
    return text == null
        ? of(value)
        : new NormalForm(
            List.of(SqlType.Kind.TIMESTAMP, text.replaceFirst(" 00:00:00$", "")), List.of());
  }

  /** An integer as a wider one, or as a NUMERIC of any size. */
  private static boolean keepsNumber(Expr.Cast cast) {
    SqlType from = cast.value().type();
    SqlType to = cast.type();
    return from.isInteger()
        && (to.isInteger()
            ? from.kind().compareTo(to.kind()) <= 0
            : to.kind() == SqlType.Kind.DECIMAL && !to.hasFixedScale());
  }

  /** The same number, without the casts that only make room for a larger one. */
  public static Expr unwidened(Expr value) {
    return value instanceof Expr.Cast cast && cast.type().isInteger() && keepsNumber(cast)
        ? unwidened(cast.value())
        : value;
  }

  /** A VARCHAR as TEXT. */
  private static boolean changesNothing(Expr.Cast cast) {
    return cast.type().isUnboundedText()
        && Literals.text(cast.value()) == null
        && cast.value().type().kind() == SqlType.Kind.VARCHAR
        && Interchangeable.isSameType(cast.type(), cast.value().type());
  }

  /** PostgreSQL stores IN as {@code = ANY (ARRAY[...])}, and NOT IN as {@code <> ALL}. */
  public static Expr.@Nullable InList asList(Expr expr) {
    if (!(expr instanceof Expr.Call call)
        || !call.is(Builtin.EQUALS_ANY, Builtin.DIFFERS_FROM_ALL)) {
      return null;
    }
    Expr array = call.arguments().get(1);
    array =
        array instanceof Expr.Cast cast
                && cast.type().fields().size() == 1
                && cast.type().fields().get(0).type().isUnboundedText()
            ? cast.value()
            : array;
    return array instanceof Expr.Call items
            && items.is(Builtin.ARRAY)
            && !items.arguments().isEmpty()
            && isComparedAsListed(call.arguments().get(0).type(), call.arguments().get(1))
            && items.arguments().stream()
                .noneMatch(item -> isRetypedInList(item, call.arguments().get(0).type()))
        ? new Expr.InList(
            call.arguments().get(0),
            items.arguments(),
            call.is(Builtin.DIFFERS_FROM_ALL),
            call.span())
        : null;
  }

  /**
   * The items of a list take the type of the tested value, and those of an array do not. That shows
   * where the type pads, rounds or ignores case, as CHAR, REAL and citext do.
   */
  private static boolean isComparedAsListed(SqlType tested, Expr array) {
    return tested.kind() == SqlType.Kind.VARCHAR
        || tested.isExactNumber()
        || tested.isZoneless()
        || Exprs.children(array).stream().allMatch(item -> item.type().kind() == tested.kind());
  }

  /** In a list, a CHAR can become a VARCHAR, and a bare string a DATE with no time of day. */
  private static boolean isRetypedInList(Expr item, SqlType tested) {
    return tested.kind() == SqlType.Kind.VARCHAR
        ? item.type().kind() == SqlType.Kind.CHAR
        : tested.kind() == SqlType.Kind.DATE && Literals.text(item) != null;
  }

  /** An IN list of literals. With floats it can differ from its equalities, so those are not. */
  private static List<Expr> asEqualities(Expr expr) {
    if (!(expr instanceof Expr.InList in) || in.negated()) {
      return List.of();
    }
    SqlType type = in.value().type();
    List<Expr> equalities = new ArrayList<>();
    for (Expr item : in.items()) {
      boolean plain =
          type.isExactNumber()
              ? item.type().isExactNumber()
              : (type.isText() || type.isZoneless())
                  && (Literals.text(item) != null || item.type().kind() == type.kind());
      if (!plain) {
        return List.of();
      }
      equalities.add(new Expr.Compare(Comparison.EQUAL, in.value(), item, in.span()));
    }
    return equalities;
  }

  private static NormalForm choice(Expr.Case choice) {
    List<NormalForm> parts = new ArrayList<>();
    Expr operand = choice.operand();
    if (choice.type().kind() == SqlType.Kind.UNKNOWN
        || (operand != null && !Interchangeable.comparesAsWritten(operand))) {
      return new NormalForm(
          List.of(Expr.Case.class, Exprs.label(choice), labelOf(choice.type())),
          allTyped(Exprs.children(choice)));
    }
    for (Expr.Case.When arm : choice.arms()) {
      parts.add(
          operand == null
              ? of(arm.condition())
              : of(new Expr.Compare(Comparison.EQUAL, operand, arm.condition(), choice.span())));
      parts.add(beside(arm.result(), choice.type()));
    }
    if (choice.otherwise() != null && !Literals.isNull(choice.otherwise())) {
      parts.add(beside(choice.otherwise(), choice.type()));
    }
    return new NormalForm(List.of(Expr.Case.class, labelOf(choice.type())), parts);
  }

  /**
   * What tells two results apart once a cast is gone: 7 / 2 from 7::numeric / 2, TEXT from VARCHAR.
   */
  private static Object labelOf(SqlType type) {
    return List.of(
        type.kind(),
        type.isUnboundedText(),
        type.isTimeWithZone(),
        type.fields().stream().map(field -> labelOf(field.type())).toList());
  }

  private static NormalForm call(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    Object label = List.of(Exprs.label(call), labelOf(call.type()));
    if (call.type().isExactNumber() && (call.isArithmetic() || NullRejection.isCoalesce(call))) {
      List<NormalForm> operands =
          arguments.stream().map(value -> beside(value, call.type())).toList();
      boolean commutes = arguments.size() == 2 && call.is(Builtin.PLUS, Builtin.TIMES);
      return commutes
          ? new NormalForm(List.of(label, arguments.size()), new HashSet<>(operands))
          : new NormalForm(label, operands);
    }
    DateUnit unit = DateGrain.unitOf(call);
    if (unit != null) {
      Expr date = arguments.get(1);
      boolean implied =
          date instanceof Expr.Cast cast
              && cast.value().type().kind() == SqlType.Kind.DATE
              && cast.type().kind() == call.type().kind();
      return new NormalForm(
          List.of(label, unit), List.of(of(implied ? Exprs.children(date).get(0) : date)));
    }
    // A cast of an argument may decide a type that the label does not show.
    boolean hidesType =
        call.isRow()
            || (call.traits().result() == FunctionTraits.Result.COMMON
                && call.type().kind() == SqlType.Kind.UNKNOWN);
    return new NormalForm(label, hidesType ? allTyped(arguments) : all(arguments));
  }
}
