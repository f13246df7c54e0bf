package dev.sqlwright.rewrite.rules.join;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

public final class NullSafeJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "null-safe-join",
          "Turns a join on `a = b OR (a IS NULL AND b IS NULL)` into equalities that can hash.",
          """
      BI tools write this form, and `IS NOT DISTINCT FROM`, and the engine then compares every pair of rows. \
      The rule writes `COALESCE(a, 0) = COALESCE(b, 0) AND (a IS NULL) = (b IS NULL)`, which stays right when 0 \
      is a real value, or `a = b` where one side cannot be NULL. """);

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(Relation relation, RuleContext context) {
    // Written anew, a term would lose the (+) that makes its join an outer one.
    Expr condition =
        relation instanceof Relation.Join join && join.form() != Relation.Join.Form.PLUS_MARK
            ? join.condition()
            : relation instanceof Relation.Filter filter
                    && filter.clause() == Relation.Filter.Clause.WHERE
                ? filter.condition()
                : null;
    List<Expr> terms = Exprs.conjuncts(condition);
    terms.removeIf(term -> sides(term) == null || !relation.span().contains(term.span()));
    if (terms.isEmpty()) {
      return;
    }
    context.attempt(
        terms.get(0).span(),
        "The null-safe equality is written so that the join can hash on it.",
        () -> {
          Patch patch = Patch.EMPTY;
          for (Expr term : terms) {
            patch =
                patch.and(
                    context
                        .sql()
                        .replace(
                            term.span(),
                            hashable(Objects.requireNonNull(sides(term)), relation, context)));
          }
          return patch;
        });
  }

  /** The comparison that holds the two sides, if the term says that they are equal or both NULL. */
  private static Expr.@Nullable Compare sides(Expr term) {
    Expr plain =
        term instanceof Expr.Not not
                && not.operand() instanceof Expr.Compare distinct
                && distinct.operator() == Comparison.DISTINCT
            ? distinct
            : null;
    if (plain != null
        || (term instanceof Expr.Compare compare
            && compare.operator() == Comparison.NOT_DISTINCT)) {
      return betweenColumns((Expr.Compare) (plain != null ? plain : term));
    }
    List<Expr> arms = Exprs.disjuncts(term);
    for (int i = 0; arms.size() == 2 && i < 2; i++) {
      List<Expr> tests = Exprs.conjuncts(arms.get(1 - i));
      if (arms.get(i) instanceof Expr.Compare equal
          && equal.operator() == Comparison.EQUAL
          && tests.size() == 2
          && ((isNull(tests.get(0), equal.left()) && isNull(tests.get(1), equal.right()))
              || (isNull(tests.get(0), equal.right()) && isNull(tests.get(1), equal.left())))) {
        return betweenColumns(equal);
      }
    }
    return null;
  }

  private static Expr.@Nullable Compare betweenColumns(Expr.Compare compare) {
    return Exprs.columns(compare.left()).isEmpty() || Exprs.columns(compare.right()).isEmpty()
        ? null
        : compare;
  }

  private static boolean isNull(Expr test, Expr value) {
    return test instanceof Expr.IsNull isNull
        && !isNull.negated()
        && Exprs.same(isNull.value(), value);
  }

  private static String hashable(Expr.Compare sides, Relation relation, RuleContext context) {
    context.require(
        context.facts().determinism().isRepeatable(sides),
        "a side calls a function that is volatile, or that we do not know");

    // As a hash key it is computed for every row, before any other term of the join.
    context.requireCannotFail(Failures.widen(sides));
    String left = operand(sides.left(), sides);
    String right = operand(sides.right(), sides);
    // IS NULL is true of a row whose fields all are, even in a NOT NULL column.
    boolean testsRows = sides.operator() == Comparison.EQUAL && sides.left().type().mayBeRow();
    if (context.allows(
        !testsRows
            && (isNeverNull(sides.left(), relation, context)
                || isNeverNull(sides.right(), relation, context)),
        "both sides can be NULL")) {
      return left + " = " + right;
    }
    if (!filler(sides.left().type()).equals(filler(sides.right().type()))) {
      throw new Refusal("we know no constant that both sides can hold");
    }
    SqlType type = sides.left().type();
    // A view would fix a bare string in the time zone of its author, on the zoned side alone.
    return type.isZoneless() == sides.right().type().isZoneless()
        ? equalOrBothNull(left, right, type)
        : withFiller(left, right, "DATE " + filler(type));
  }

  /** Two terms that can hash, for operands of this type. */
  public static String equalOrBothNull(String left, String right, SqlType type) {
    return withFiller(left, right, filler(type));
  }

  private static String withFiller(String left, String right, String filler) {
    return "COALESCE("
        + left
        + ", "
        + filler
        + ") = COALESCE("
        + right
        + ", "
        + filler
        + ") AND ("
        + left
        + " IS NULL) = ("
        + right
        + " IS NULL)";
  }

  private static String operand(Expr side, Expr whole) {
    if (!whole.span().contains(side.span())) {
      throw new Refusal("a side is an alias of the select list");
    }
    return side instanceof Expr.ColumnRef ? side.span().text() : "(" + side.span().text() + ")";
  }

  private static boolean isNeverNull(Expr side, Relation relation, RuleContext context) {
    for (Relation input : relation.inputs()) {
      if (input.columns().containsAll(Exprs.columns(side))) {
        return context.facts().nullability().of(input, side) == Nullability.NOT_NULL;
      }
    }
    return false;
  }

  private static String filler(SqlType type) {
    if (type.isNumber()) {
      return "0";
    } else if (type.isDateOrTimestamp()) {
      return "'2000-01-01'";
    } else if (type.isText()) {
      return "''";
    } else if (type.isUuid()) {
      return "'00000000-0000-0000-0000-000000000000'";
    } else if (type.kind() == SqlType.Kind.BOOLEAN) {
      return "FALSE";
    }
    throw new Refusal("we know no constant of its type");
  }
}
