package dev.sqlwright.rewrite.rules.join;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.BlockSubqueries;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.rewrite.rules.common.SubqueryBorder;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Select;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

final class JoinToSemiJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "semi-join",
          "Turns a join that only filters into IN or EXISTS, where duplicates cannot matter.",
          """
      Under DISTINCT, COUNT DISTINCT, MIN, MAX, UNION or IN, a join whose columns nothing reads multiplies rows \
      only for them to be thrown away. A semi-join stops at the first match.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    Span using = shape.block().kind() == Block.Kind.DELETE ? shape.block().from() : null;
    Relation.Filter where = shape.block().where();
    if (using != null
        && where != null
        && !mayReturnRows(shape.block(), context.facts().statement())) {
      context.attempt(
          using,
          "The USING only picks the rows to delete, and is now an EXISTS.",
          () -> {
            context.requireMovable(shape);
            Set<Block.Input> others =
                new LinkedHashSet<>(shape.inputs().subList(1, shape.inputs().size()));
            Select match = context.sql().select(shape).from(others, shape.terms());
            return context
                .sql()
                .replace(
                    new Span(using.source(), using.start(), where.span().end()),
                    "WHERE EXISTS " + match.parenthesized());
          });
    }
    if (shape.block().kind() != Block.Kind.SELECT
        || shape.inputs().size() < 2
        || !context.allowsOtherRepeats(shape)) {
      return;
    }
    Set<Block.Input> unread = new LinkedHashSet<>(shape.inputs());
    shape
        .expressionsAbove(context.facts().requiredColumns()::isRequired)
        .forEach(expr -> unread.removeAll(shape.inputsOf(expr)));
    shape.terms().stream()
        .filter(term -> term.outerJoin() != null)
        .forEach(term -> unread.removeAll(term.inputs()));
    unread.removeIf(shape::isOuter);
    if (unread.size() == shape.inputs().stream().filter(input -> !shape.isOuter(input)).count()) {
      unread.remove(shape.inputs().get(0));
    }
    List<Set<Block.Input>> groups = new ArrayList<>();
    while (!unread.isEmpty()) {
      Set<Block.Input> group =
          shape.connected(unread.iterator().next(), term -> unread.containsAll(term.inputs()));
      unread.removeAll(group);
      groups.add(group);
    }
    // Terms that tie two groups to a third input at once fit in neither subquery.
    groups.removeIf(
        group ->
            termsOf(shape, group).stream()
                .anyMatch(
                    term ->
                        !BlockSubqueries.in(term.expr()).isEmpty()
                            && !group.containsAll(term.inputs())));
    groups.removeIf(
        group ->
            group.size() == 1
                && context
                    .keys()
                    .matchesAtMostOne(
                        group.iterator().next().relation(),
                        termsOf(shape, group).stream().map(BlockShape.Term::expr).toList()));
    for (Set<Block.Input> group : groups) {
      context.attempt(
          group.iterator().next().span(),
          "The join to "
              + RuleWording.names(group)
              + " only filters, and its duplicates were thrown away. It is now a semi-join.",
          () -> semiJoin(shape, group, context));
    }
  }

  /** RETURNING can read the tables of USING. */
  private static boolean mayReturnRows(Block delete, BoundStatement statement) {
    return statement.query() != null
        || statement.definitions().stream().anyMatch(cte -> cte.span().contains(delete.span()));
  }

  private static List<BlockShape.Term> termsOf(BlockShape shape, Set<Block.Input> group) {
    return shape.terms().stream()
        .filter(term -> !Collections.disjoint(term.inputs(), group))
        .toList();
  }

  /**
   * IN puts the subquery's side on the right, and PostgreSQL has {@code xid = integer} one way
   * only.
   */
  private static boolean canSwapSides(SidedComparison equality) {
    SqlType own = equality.own().type();
    SqlType other = equality.other().type();
    return (own.kind() != SqlType.Kind.OTHER && other.kind() != SqlType.Kind.OTHER)
        || Interchangeable.isSameType(own, other);
  }

  private static Patch semiJoin(BlockShape shape, Set<Block.Input> group, RuleContext context) {
    context.requireMovable(shape);
    List<BlockShape.Term> moved = termsOf(shape, group);
    JoinTerms terms = JoinTerms.of(moved, column -> group.contains(shape.owner(column)));
    BlockEdit edit = context.sql().edit(shape).drop(moved);

    if (terms.ties().size() == 1
        && terms.equalities().size() == 1
        && terms.others().isEmpty()
        && !SubqueryBorder.changes(terms.ties().get(0).expr())
        && canSwapSides(terms.equalities().get(0))) {
      SidedComparison key = terms.equalities().get(0);
      Select keys = context.sql().select(shape).from(group, terms.local());
      edit.addFilter(
          edit.expressions().operand(key.other())
              + " IN "
              + keys.item(keys.expressions().write(key.own())).parenthesized());
    } else {

      edit.addFilter("EXISTS " + context.sql().select(shape).from(group, moved).parenthesized());
    }
    group.forEach(edit::remove);
    return edit.patch();
  }
}
