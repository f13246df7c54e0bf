package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.facts.expression.Failures;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a stage may evaluate. A stage is a statement of its own and sees rows that the
 * original might have dropped first, so an expression must give the same value there, and must not
 * be able to fail.
 */
public final class StageSafety {

  private static final StageSafety UNENCLOSED = new StageSafety(Enclosure.NONE);

  /** Why an expression stays where it is. */
  public enum Objection {
    CHANGES("its value can differ from one statement to the next"),
    STATEMENT_CLOCK(
        "GETDATE moves on between statements. SYSDATE or CURRENT_DATE in its place would be pushed"),
    CLOCK("the clock holds still only within one transaction, and the script opens none"),
    UNKNOWN_FUNCTION("it calls a function that we know nothing about"),
    CAN_FAIL("it can fail on rows that the original never gives it"),
    PARAMETER("it holds a parameter, which a second statement would need again"),
    SUBQUERY("its subquery is not computed ahead"),
    PATH("we do not copy a path into a SUPER value"),
    MIXED_LIST("an IN list of unlike types could compare otherwise in another place"),
    FORM("we do not copy this form of expression"),
    UNKNOWN_NAME("the catalog does not say which table one of its names belongs to");

    private final String reason;

    Objection(String reason) {
      this.reason = reason;
    }

    public String reason() {
      return reason;
    }
  }

  private final boolean oneTransaction;

  StageSafety(Enclosure enclosure) {
    oneTransaction = enclosure != Enclosure.NONE;
  }

  /** Whether every expression of these operators is safe to evaluate in a stage, as written. */
  boolean isSafe(List<Relation> relations) {
    return isRepeatable(relations)
        && !anyNode(relations, Failures::canFail)
        && Trees.only(Relation.Generate.class, relations).stream().noneMatch(Failures::canFail);
  }

  /** Whether they give the same rows in a statement of their own, though they might fail. */
  boolean isRepeatable(List<Relation> relations) {
    return !anyNode(relations, node -> instability(node) != null)
        && Trees.only(Relation.Generate.class, relations).stream()
            .allMatch(call -> call.is(Builtin.UNPIVOT) || Functions.of(call.function()).known());
  }

  private static boolean anyNode(List<Relation> relations, Predicate<Expr> test) {
    for (Relation relation : relations) {
      for (Expr expr : Trees.expressions(relation)) {
        if (Exprs.any(expr, test)) {
          return true;
        }
      }
    }
    return false;
  }

  @Nullable Objection objection(Expr expr) {
    Objection own = instability(expr);
    List<Expr> children = Exprs.children(expr);
    for (int i = 0; own == null && i < children.size(); i++) {
      own = objection(children.get(i));
    }
    return own == null && Failures.canFail(expr) ? Objection.CAN_FAIL : own;
  }

  private @Nullable Objection instability(Expr node) {
    if (node instanceof Expr.Parameter) {
      return Objection.PARAMETER;
    } else if (node instanceof Expr.Unresolved || node instanceof Expr.Assumed) {
      return Objection.UNKNOWN_NAME;
    } else if (node instanceof Expr.Literal literal) {
      return !oneTransaction && literal.isClockWord() ? Objection.CLOCK : null;
    } else if (node instanceof Expr.Call call) {
      FunctionTraits traits = Functions.of(call.name());
      if (call.is(Builtin.FIELD, Builtin.SUBSCRIPT)) {
        return Objection.PATH;
      } else if (!traits.known() || traits.kind() != FunctionTraits.Kind.SCALAR) {
        return Objection.UNKNOWN_FUNCTION;
      }
      return switch (traits.volatility()) {
        case IMMUTABLE -> null;
        case STABLE -> oneTransaction ? null : Objection.CLOCK;
        case VOLATILE -> call.is(Builtin.GETDATE) ? Objection.STATEMENT_CLOCK : Objection.CHANGES;
        case UNKNOWN -> Objection.UNKNOWN_FUNCTION;
      };
    }
    return null;
  }

  /** Whether the node's value is not known until the statement runs. */
  public static boolean isLateValue(Expr node) {
    return node instanceof Expr.Parameter
        || (node instanceof Expr.Subquery subquery
            && subquery.kind() == Expr.Subquery.Kind.SCALAR
            && subquery.outerColumns().isEmpty())
        || UNENCLOSED.instability(node) == Objection.STATEMENT_CLOCK
        || holdsOnlyInATransaction(node);
  }

  /** Whether the node reads the clock or the session. */
  public static boolean holdsOnlyInATransaction(Expr node) {
    return UNENCLOSED.instability(node) == Objection.CLOCK;
  }
}
