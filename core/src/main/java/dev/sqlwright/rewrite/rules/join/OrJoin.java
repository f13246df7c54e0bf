package dev.sqlwright.rewrite.rules.join;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.relation.RowCount;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.Disjunction;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Select;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class OrJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "or-join",
          "Splits a join on `p OR q` into a UNION ALL of joins that can hash.",
          """
      An OR, a list such as `id IN (buyer_id, payer_id)`, or a NULL that matches everything leaves no key to \
      hash on, so every pair of rows is compared. Each arm becomes a join of its own, which leaves out the pairs \
      of the arms before it, so no pair is lost or repeated. An outer join gets one more branch for the rows \
      that match no arm.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    for (BlockShape.Term term : shape.terms()) {
      if (term.inputs().size() < 2) {
        continue;
      }
      Block.Input optional = term.outerJoin();
      for (Block.Input side : optional == null ? term.inputs() : Set.of(optional)) {
        List<Expr> arms =
            Disjunction.hashableArms(term.expr(), column -> shape.owner(column) == side);
        Set<Block.Input> joined = new LinkedHashSet<>(term.inputs());
        if (optional != null) {
          shape.termsOf(optional).forEach(on -> joined.addAll(on.inputs()));
        }
        // Beside a single row, the OR is only a filter.
        if (!arms.isEmpty()
            && joined.stream().filter(input -> !RowCount.of(input.relation()).isAtMostOne()).count()
                > 1
            && joined.stream().allMatch(input -> input == optional || !shape.isOuter(input))
            && shape.canJoinFirst(joined)
            && shape.readsOnly(term.expr(), joined)) {
          context.attempt(
              term.expr().span(),
              "The join of "
                  + RuleWording.names(joined)
                  + " on OR compares every pair of rows. Each of its "
                  + arms.size()
                  + " arms is now a join of its own, under UNION ALL.",
              () -> split(shape, term, arms, joined, context));
          break;
        }
      }
    }
  }

  private static Patch split(
      BlockShape shape,
      BlockShape.Term term,
      List<Expr> arms,
      Set<Block.Input> joined,
      RuleContext context) {
    Block.Input optional = term.outerJoin();
    List<BlockShape.Term> done = shape.termsWithin(joined);
    // A filter that reads the outer side must see its NULL-extended rows, so it stays outside.
    done.removeIf(other -> other.outerJoin() == null && other.inputs().contains(optional));
    context.requireMovable(shape);
    context.requireRepeatable(joined, done);
    Disjunction.requireUnguarded(arms, context);
    List<BlockShape.Term> shared = new ArrayList<>(done);
    shared.remove(term);
    // As a join's key, the first arm is computed before the other terms of the join can spare it.
    if (shared.stream().anyMatch(other -> other.inputs().size() > 1)
        && context.facts().fallibleColumns().failsUnguarded(arms.get(0))) {
      context.requireCannotFail(arms.get(0));
    }
    Set<Column> needed = shape.columnsNeeded(joined, done, shape.expressionsAbove(column -> true));
    needed.forEach(
        column -> context.requireCannotFail(new Expr.ColumnRef(column, term.expr().span())));
    SqlWriter sql = context.sql();
    List<String> branches = new ArrayList<>();
    Map<Column, String> names = Map.of();
    for (int i = 0; i < arms.size(); i++) {
      Select branch = sql.select(shape).fromInner(joined, shared);
      ExprWriter writer = branch.expressions();
      branch.joinOn(Disjunction.terms(arms.get(i), writer));
      arms.subList(0, i)
          .forEach(earlier -> branch.where("NOT COALESCE(" + writer.write(earlier) + ", FALSE)"));
      for (Column column : needed) {
        if (i == 0) {
          branch.expose(column);
        } else {
          branch.item(writer.write(column));
        }
      }
      names = i == 0 ? branch.exposed() : names;
      branches.add(branch.text());
    }
    if (optional != null) {

      branches.add(unmatched(shape, optional, joined, shared, arms, needed, sql));
    }
    BlockEdit edit = sql.edit(shape).drop(done);
    return edit.replace(
            joined,
            sql.parenthesized(String.join("\nUNION ALL\n", branches)),
            sql.freshName("matches"),
            names)
        .patch();
  }

  private static String unmatched(
      BlockShape shape,
      Block.Input optional,
      Set<Block.Input> joined,
      List<BlockShape.Term> shared,
      List<Expr> arms,
      Set<Column> needed,
      SqlWriter sql) {
    Set<Block.Input> preserved = new LinkedHashSet<>(joined);
    preserved.remove(optional);
    Select branch =
        sql.select(shape)
            .from(preserved, shared.stream().filter(term -> term.outerJoin() == null).toList());
    for (Expr arm : arms) {
      Select match =
          sql.select(shape)
              .from(
                  Set.of(optional),
                  shared.stream().filter(term -> term.outerJoin() != null).toList());
      Disjunction.terms(arm, match.expressions()).forEach(match::where);
      branch.where("NOT EXISTS " + match.parenthesized());
    }
    for (Column column : needed) {
      branch.item(
          shape.owner(column) == optional
              ? sql.asDeclared("NULL", new Expr.ColumnRef(column, optional.span()))
              : branch.expressions().write(column));
    }
    return branch.text();
  }
}
