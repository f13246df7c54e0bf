package dev.sqlwright.rewrite.rules.subquery;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.facts.relation.NullableColumns;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class NotInToAntiJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "not-in",
          "Turns `NOT IN (SELECT ...)` into an anti-join.",
          """
      PostgreSQL reads the whole list again for each row once the list outgrows `work_mem`. NOT EXISTS can always \
      hash. The rule keeps what NOT IN does with NULLs: one in the list rejects every row, and a NULL value \
      passes only an empty list.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    for (BlockShape.Term term : shape.terms()) {
      Expr.Subquery list = excludedList(term.expr());
      if (list != null
          && term.outerJoin() == null
          && list.operands().size() == 1
          && list.outerColumns().isEmpty()
          && list.query().columns().size() == 1
          && shape.block().span().contains(term.expr().span())) {
        context.attempt(
            term.expr().span(),
            "NOT IN is now an anti-join, with the same answer for NULLs.",
            () -> antiJoin(shape, term.expr(), list, context));
      }
    }
  }

  private static Expr.@Nullable Subquery excludedList(Expr term) {
    if (term instanceof Expr.Not not) {
      return not.operand() instanceof Expr.Subquery in
              && in.kind() == Expr.Subquery.Kind.ANY
              && in.comparison() == Comparison.EQUAL
          ? in
          : null;
    }
    return term instanceof Expr.Subquery all
            && all.kind() == Expr.Subquery.Kind.ALL
            && all.comparison() == Comparison.NOT_EQUAL
        ? all
        : null;
  }

  /**
   * A test of the list's value would sink below the joins and filters that keep it from failing.
   * PostgreSQL moves none past an OFFSET.
   */
  private static String listText(Query list, RuleContext context) {
    SqlWriter sql = context.sql();
    String text = sql.text(list.span());
    if (!context.facts().fallibleColumns().hasAny(list)) {
      return text;
    } else if (context.isColumnStore()) {
      throw new Refusal("the value that it lists could fail on rows that the list leaves out");
    }
    return "SELECT * FROM "
        + sql.parenthesized(text)
        + " AS "
        + sql.freshName("listed")
        + " OFFSET 0";
  }

  private static Patch antiJoin(
      BlockShape shape, Expr term, Expr.Subquery list, RuleContext context) {
    Expr value = list.operands().get(0);
    Column listed = list.query().columns().get(0);
    if (value.type().isSuper() || listed.type().isSuper()) {
      throw new Refusal("Redshift does not document how NOT IN compares a null SUPER value");
    }
    NullableColumns nullability = context.facts().nullability();
    Relation.Filter where = shape.block().where();
    boolean listHasNulls = nullability.of(list.query().root(), listed) != Nullability.NOT_NULL;
    boolean valueIsNullable =
        where == null
            || !where.span().contains(term.span())
            || nullability.of(where.input(), value) != Nullability.NOT_NULL;

    context.require(
        context.facts().determinism().isMovable(list),
        "it calls a function that is volatile, or that we do not know");
    // NOT IN does not compute the value for an empty list, but a join's key is always computed.
    boolean guardsValue = context.facts().fallibleColumns().failsUnguarded(value);
    context.require(
        !(listHasNulls || valueIsNullable || guardsValue)
            || context.facts().determinism().isRepeatable(list),
        "two copies of its subquery could give different rows");
    context.require(
        !value.type().mayBeRow() || !(listHasNulls || valueIsNullable),
        "its value may be a row, of which a part can be NULL");
    // NOT IN is a cheap test, and may be what spares another term the rows on which it fails.
    context.require(
        shape.terms().stream()
            .map(BlockShape.Term::expr)
            .filter(other -> other != term)
            .noneMatch(
                other ->
                    !Collections.disjoint(shape.inputsOf(other), shape.inputsOf(value))
                        && context.facts().fallibleColumns().failsUnguarded(other)),
        "another term could fail on the rows that it drops");
    SqlWriter sql = context.sql();
    String alias = sql.freshName("list");
    String column = sql.freshName("value");
    String rows =
        "SELECT 1 FROM "
            + sql.parenthesized(listText(list.query(), context))
            + " AS "
            + alias
            + " ("
            + column
            + ")";
    String tested = sql.expressions(shape).qualified().operand(value);
    if (guardsValue) {
      if (context.isColumnStore()) {
        throw new Refusal("its value could fail where the list is empty");
      }
      tested = "CASE WHEN EXISTS " + sql.parenthesized(rows) + " THEN " + tested + " END";
    }
    List<String> terms = new ArrayList<>();
    terms.add(
        "NOT EXISTS "
            + sql.parenthesized(rows + "\nWHERE " + tested + " = " + alias + "." + column));
    if (listHasNulls) {
      terms.add("NOT EXISTS " + sql.parenthesized(rows + "\nWHERE " + column + " IS NULL"));
    }
    if (valueIsNullable) {
      terms.add("(" + tested + " IS NOT NULL OR NOT EXISTS " + sql.parenthesized(rows) + ")");
    }
    return sql.replace(term.span(), sql.conjunction(terms));
  }
}
