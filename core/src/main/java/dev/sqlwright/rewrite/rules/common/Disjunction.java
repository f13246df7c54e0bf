package dev.sqlwright.rewrite.rules.common;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The arms of a term that is an OR, or an IN list of columns. */
public final class Disjunction {
  /** Each arm reads the tables again. */
  private static final int MOST_ARMS = 8;

  private Disjunction() {}

  /** Two arms or more, of which some tie {@code side} to the rest by an equality; else none. */
  public static List<Expr> hashableArms(Expr term, Predicate<Column> side) {
    List<Expr> arms = new ArrayList<>();
    for (Expr arm : Exprs.disjuncts(term)) {
      if (arm instanceof Expr.InList in
          && !in.negated()
          && in.items().stream().anyMatch(item -> !Exprs.columns(item).isEmpty())
          && isOfOneType(in)) {
        in.items()
            .forEach(
                item -> arms.add(new Expr.Compare(Comparison.EQUAL, in.value(), item, in.span())));
      } else if (arm instanceof Expr.Case choice && choice.operand() == null) {
        arms.addAll(branches(choice));
      } else {
        arms.addAll(wildcard(arm));
      }
    }
    if (arms.size() < 2 || arms.size() > MOST_ARMS) {
      return List.of();
    }
    boolean hashes =
        arms.stream()
            .anyMatch(
                arm ->
                    Exprs.conjuncts(arm).stream()
                        .anyMatch(part -> SidedComparison.equality(part, side) != null));
    boolean sharesKey =
        Conditions.of(term).stream().anyMatch(part -> SidedComparison.equality(part, side) != null);
    return hashes && !sharesKey ? arms : List.of();
  }

  /** {@code CASE WHEN c THEN p ELSE q END} holds when c and p do, or when c does not and q does. */
  private static List<Expr> branches(Expr.Case choice) {
    List<Expr> arms = new ArrayList<>();
    List<Expr> passed = new ArrayList<>();
    Span span = choice.span();
    for (Expr.Case.When when : choice.arms()) {
      arms.add(all(passed, List.of(when.condition(), when.result()), span));
      Expr no = new Expr.Literal(Expr.Literal.Kind.BOOLEAN, "false", choice.type(), span);
      passed.add(
          new Expr.Not(
              new Expr.Call(
                  "coalesce",
                  List.of(when.condition(), no),
                  choice.type(),
                  when.condition().span()),
              span));
    }
    if (choice.otherwise() != null) {
      arms.add(all(passed, List.of(choice.otherwise()), span));
    }
    return arms;
  }

  private static Expr all(List<Expr> first, List<Expr> then, Span span) {
    return new Expr.And(
        Stream.concat(first.stream(), then.stream().flatMap(term -> Exprs.conjuncts(term).stream()))
            .toList(),
        span);
  }

  /** {@code COALESCE(rule.store, o.store) = o.store} as its two arms; any other arm as it is. */
  private static List<Expr> wildcard(Expr arm) {
    for (int side = 0;
        side < 2 && arm instanceof Expr.Compare equal && equal.operator() == Comparison.EQUAL;
        side++) {
      Expr value = Exprs.children(arm).get(1 - side);
      if (Exprs.children(arm).get(side) instanceof Expr.Call choice
          && NullRejection.isCoalesce(choice)
          && choice.arguments().size() == 2
          && Exprs.same(choice.arguments().get(1), value)
          && !value.type().mayPassForNull()
          && Interchangeable.isSameType(choice.arguments().get(0).type(), value.type())) {
        Expr rule = choice.arguments().get(0);
        Span span = arm.span();
        return List.of(
            new Expr.Compare(Comparison.EQUAL, rule, value, span),
            new Expr.And(
                List.of(new Expr.IsNull(rule, false, span), new Expr.IsNull(value, true, span)),
                span));
      }
    }
    return List.of(arm);
  }

  /**
   * A list is compared in the one type that all its items share, and an equality in that of two.
   */
  private static boolean isOfOneType(Expr.InList in) {
    return in.items().stream()
        .allMatch(
            item ->
                !Exprs.columns(item).isEmpty()
                    && (Interchangeable.comparesAlike(in.value().type(), item.type())
                        || in.items().stream()
                            .allMatch(
                                other ->
                                    other.type().kind() == item.type().kind()
                                        && other.type().kind() != SqlType.Kind.UNKNOWN)));
  }

  /**
   * In {@code d = 0 OR n / d = k} the first arm guards the second. Inside an arm a conjunct guards
   * those after it, which on their own would be tested before the join.
   */
  public static void requireUnguarded(List<Expr> arms, RuleContext context) {
    arms.stream()
        .flatMap(arm -> Exprs.conjuncts(arm).stream())
        .skip(1)
        .forEach(context::requireCannotFail);
  }

  /** The conjuncts of an arm, as terms of a WHERE. */
  public static List<String> terms(Expr arm, ExprWriter writer) {
    return Exprs.conjuncts(arm).stream().map(writer::term).toList();
  }
}
