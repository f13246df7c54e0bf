package dev.sqlwright.rewrite.rules.subquery;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.expression.FallibleColumns;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.facts.relation.NullableColumns;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.SqlWriter;
import java.util.Objects;

final class AllToAntiJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "all-to-anti-join",
          "Turns a correlated `>= ALL (SELECT ...)` or `NOT IN` into NOT EXISTS.",
          """
      The subquery then no longer runs once for each row, and `exists-to-extreme` can cut it to one row for each \
      key. Where a side can be NULL, a comparison that is unknown rejects the row, as it does under ALL.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    for (BlockShape.Term term : shape.terms()) {
      boolean negated = term.expr() instanceof Expr.Not;
      Expr test = term.expr() instanceof Expr.Not not ? not.operand() : term.expr();
      if (test instanceof Expr.Subquery subquery
          && subquery.kind() == (negated ? Expr.Subquery.Kind.ANY : Expr.Subquery.Kind.ALL)
          && subquery.operands().size() == 1
          && !subquery.outerColumns().isEmpty()
          && term.outerJoin() == null
          && shape.block().span().contains(term.expr().span())) {
        BlockShape inner = context.facts().blocks().shape(subquery.query());
        Comparison operator = Objects.requireNonNull(subquery.comparison());
        if (inner != null
            && inner.block().isSelectProjectJoin()
            && subquery.query().columns().size() == 1) {
          context.attempt(
              term.expr().span(),
              "The subquery ran once for each row. It is now an anti-join.",
              () ->
                  context
                      .sql()
                      .replace(
                          term.expr().span(),
                          antiJoin(
                              shape,
                              subquery.operands().get(0),
                              negated ? operator : operator.negated(),
                              inner,
                              context)));
        }
      }
    }
  }

  /** Whether the comparison sees only the pairs of rows that a join by keys has matched. */
  private static boolean isTestedLast(Expr listed, BlockShape inner) {
    JoinTerms terms = JoinTerms.of(inner.terms(), column -> inner.owner(column) != null);
    return !inner.inputsOf(listed).isEmpty()
        && terms.inequalities().isEmpty()
        && terms.others().isEmpty();
  }

  private static String antiJoin(
      BlockShape shape, Expr value, Comparison objection, BlockShape inner, RuleContext context) {
    Expr listed = Objects.requireNonNull(inner.block().project()).outputs().get(0).value();

    context.require(
        context.facts().determinism().isRepeatable(value)
            && context.facts().determinism().isMovable(inner.block().root()),
        "it calls a function that is volatile, or that we do not know");
    context.requireCannotFail(listed);
    // The original computes these only for the rows that an outer row finds.
    FallibleColumns fallible = context.facts().fallibleColumns();
    fallible
        .inside(inner.block().rows(), context.facts().requiredColumns()::isRequired)
        .forEach(context::requireCannotFail);
    if (fallible.failsUnguarded(value) && !isTestedLast(listed, inner)) {
      context.requireCannotFail(value);
    }
    context.requireComparesAlike(new SidedComparison(value, objection, listed));
    context.require(
        shape.readsOnly(value, shape.inputs())
            && shape.inputsOf(value).stream()
                .noneMatch(
                    outer ->
                        inner.inputs().stream()
                            .anyMatch(
                                own ->
                                    outer.name() == null
                                        || outer.name().equalsIgnoreCase(own.name()))),
        "the subquery gives one of its tables the name of an outer one");
    SqlWriter sql = context.sql();
    BlockEdit edit = sql.edit(inner);
    String test =
        sql.expressions(shape).qualified().operand(value)
            + " "
            + objection.sql()
            + " "
            + edit.expressions().operand(listed);
    NullableColumns nulls = context.facts().nullability();
    // A bare equality becomes a hash key, which is computed even for a row whose list is empty.
    boolean certain =
        !fallible.canFail(value)
            && nulls.of(inner.block().rows(), listed) == Nullability.NOT_NULL
            && shape.inputsOf(value).size() == 1
            && shape.inputsOf(value).stream()
                .allMatch(
                    input ->
                        !shape.isOuter(input)
                            && nulls.of(input.relation(), value) == Nullability.NOT_NULL);
    return "NOT EXISTS "
        + sql.parenthesized(
            sql.text(
                inner.block().span(),
                edit.addFilter(certain ? test : "COALESCE(" + test + ", TRUE)").patch()));
  }
}
