package dev.sqlwright.rewrite.rules.join;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

final class TopNFirst implements Rewrite {
  /** The largest LIMIT that Redshift takes. */
  private static final int MOST_ROWS = Integer.MAX_VALUE;

  private static final RewriteDoc DOC =
      new RewriteDoc(
          "top-n-first",
          "Takes the first N rows before the outer joins that only add columns to them.",
          """
      An outer join keeps every row, so the first N of the result come from the first N of the tables that are \
      sorted. The rule picks those first, and joins only them. The outer ORDER BY and LIMIT stay, so a join that \
      repeats rows gives what it did.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    Block block = shape.block();
    Relation.Limit limit = block.limit();
    Relation.Project project = block.project();
    if (limit == null
        || project == null
        || project.input() != block.rows()
        || limit.count() == null
        || shape.isCorrelated()) {
      return;
    }
    Double count = Literals.number(limit.count());
    Double offset = limit.offset() == null ? (Double) 0.0 : Literals.number(limit.offset());
    List<SortKey> order = block.sort() == null ? List.of() : block.sort().keys();
    Set<Block.Input> first = new LinkedHashSet<>();
    shape.inputs().stream().filter(input -> !shape.isOuter(input)).forEach(first::add);
    shape.terms().stream()
        .filter(term -> term.outerJoin() == null)
        .forEach(term -> first.addAll(term.inputs()));
    order.forEach(key -> first.addAll(shape.inputsOf(valueOf(key.value(), context))));
    if (count != null
        && offset != null
        && count % 1 == 0
        && offset % 1 == 0
        && count + offset <= MOST_ROWS
        && !order.isEmpty()
        && first.size() < shape.inputs().size()
        && shape.canJoinFirst(first)
        && first.stream()
            .anyMatch(input -> context.estimates().rows(input.relation()) > count + offset)) {
      long rows = (long) (count + offset);
      context.attempt(
          limit.span(),
          "The first "
              + rows
              + " rows of "
              + RuleWording.names(first)
              + " are picked before the outer joins, which then serve only those.",
          () -> {
            // DISTINCT can make one row of the first N, and WITH TIES can want more than N.
            context.require(block.distinct() == null, "DISTINCT comes before its LIMIT");
            context.require(limit.isExact(), "its LIMIT is WITH TIES");
            context.require(project.keepsRows(), "its select list may aggregate, or return sets");
            return pickFirst(shape, first, order, rows, context);
          });
    }
  }

  /** What the output that a sort key names is computed from, with lateral aliases followed. */
  private static Expr valueOf(Expr expr, RuleContext context) {
    Expr definition =
        expr instanceof Expr.ColumnRef ref
            ? context.facts().origins().definition(ref.column())
            : null;
    return definition == null ? expr : definition;
  }

  private static Patch pickFirst(
      BlockShape shape,
      Set<Block.Input> first,
      List<SortKey> order,
      long rows,
      RuleContext context) {
    context.requireMovable(shape);
    List<BlockShape.Term> done = new ArrayList<>(shape.terms());
    done.removeIf(term -> term.outerJoin() != null && !first.contains(term.outerJoin()));
    Select top = context.sql().select(shape).from(first, done);
    List<Expr> above = shape.expressionsAbove(column -> true);
    for (Column column : shape.columnsNeeded(first, done, above)) {
      // The new CTE computes it for each row, and the original perhaps only where a join matches.
      context.require(
          !context.facts().fallibleColumns().contains(column)
              || above.stream().anyMatch(use -> Failures.alwaysReads(use, column)),
          "a column could fail on rows for which the original does not read it");
      top.expose(column);
    }
    ExprWriter writer = context.sql().expressions(shape).qualified();
    for (SortKey key : order) {
      Expr value = valueOf(key.value(), context);
      context.require(
          context.facts().determinism().isRepeatable(value),
          "it is sorted by a function that is volatile, or that we do not know");
      if (Exprs.columns(value).isEmpty() || !shape.readsOnly(value, first)) {
        throw new Refusal("it is sorted by a constant or by another item of its select list");
      }
    }
    top.endWith("ORDER BY " + String.join(", ", order.stream().map(writer::write).toList()))
        .endWith("LIMIT " + rows);
    BlockEdit edit = context.sql().edit(shape).drop(done);
    String name = context.sql().freshName("top");
    edit.replace(
        first, name, first.size() == 1 ? edit.aliasFor(first, "top") : name, top.exposed());
    return edit.patch()
        .and(context.sql().withClauses().add(name, top.text(), List.of(shape.block())));
  }
}
