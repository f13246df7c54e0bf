package dev.sqlwright.rewrite.rules.sharing;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.aggregate.PartialAggregates;
import dev.sqlwright.rewrite.rules.aggregate.PartialAggregates.Producer;
import dev.sqlwright.rewrite.rules.common.BlockMatch;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

final class ShareGrouping implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "share-grouping",
          "Serves blocks that group the same rows in different ways from one finer grouping.",
          """
      Totals by store, by channel and by month under UNION ALL each read the tables again. The rule groups the \
      rows once, by every column that any of the blocks groups or filters by, and each block adds up those groups.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    List<BlockMatch> family =
        shape.block().aggregate() == null
            ? List.of()
            : BlockMatch.family(
                shape, context, (model, match) -> match.shape().block().aggregate() != null);
    if (family.size() > 1) {
      context.attempt(
          shape.block().span(),
          family.size()
              + " blocks each group "
              + RuleWording.names(shape.inputs())
              + ". They now add up the groups of one pass.",
          () -> share(family, context));
    }
  }

  /** Such a CTE may be our own, and one more pass over it would drop no row. */
  private static boolean isGroupedBy(Block.Input input, Set<Column> keys, RuleContext context) {
    return input.relation() instanceof Relation.Use
        && context.keys().isUniqueOn(input.relation(), keys);
  }

  private static Patch share(List<BlockMatch> family, RuleContext context) {
    BlockShape model = family.get(0).shape();
    SqlWriter sql = context.sql();
    List<BlockShape.Term> common = BlockMatch.commonTerms(family);
    FilterChecks.requireNoneCanFail(family, common, context);
    Select grouped = BlockMatch.rowsOfAny(family, common, sql);
    String name = sql.freshName("groups");
    Patch patch = Patch.EMPTY;
    Set<Column> keys = new HashSet<>();
    for (BlockMatch match : family) {
      BlockShape shape = match.shape();
      List<BlockShape.Term> own = match.ownTerms(common);
      Set<Block.Input> all = new LinkedHashSet<>(shape.inputs());
      context.requireRepeatable(all, shape.terms());

      match.requireUnguarded(context);
      List<BlockShape.Term> done = new ArrayList<>(shape.terms());
      done.removeAll(own);
      PartialAggregates parts = PartialAggregates.ofFinalRows(shape, context);
      Map<Column, String> names = new HashMap<>();
      for (Column key : parts.keys(done, parts.expressionsAbove(call -> true))) {
        if (!own.isEmpty()) {
          FilterChecks.requireCannotFailForOthers(key, match, family, context);
        }
        names.put(key, match.expose(key, grouped));
        Column twin = Objects.requireNonNull(match.twins().get(key));
        keys.add(twin);
        grouped.groupBy(grouped.expressions().write(twin));
      }
      BlockEdit edit = match.editOver(model, sql).drop(done).replace(all, name, name, names);
      ExprWriter below = match.writerOver(model, sql);
      for (Relation.Aggregate.Call call :
          Objects.requireNonNull(shape.block().aggregate()).calls()) {
        // The shared pass computes it for the other blocks' rows too.
        if (!own.isEmpty()) {
          Trees.expressions(call).forEach(context::requireCannotFail);
        }
        parts.split(call, edit.expressions(), Producer.in(grouped, below));
      }
      patch = patch.and(edit.patch());
    }
    if (grouped.exposed().isEmpty()) {
      throw new Refusal("nothing is left to group by");
    } else if (model.inputs().size() == 1 && isGroupedBy(model.inputs().get(0), keys, context)) {
      throw new Refusal("the rows are grouped by those columns already");
    }
    return patch.and(
        sql.withClauses()
            .add(
                name,
                grouped.text(),
                family.stream().map(match -> match.shape().block()).toList()));
  }
}
