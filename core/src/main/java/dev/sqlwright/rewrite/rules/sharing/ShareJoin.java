package dev.sqlwright.rewrite.rules.sharing;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.BlockMatch;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Select;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class ShareJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "share-join",
          "Computes a join that several blocks repeat once, as a CTE.",
          """
      UNION ALL branches and subqueries that join the same tables in the same way read one CTE instead. It holds \
      the rows and columns that any of them needs, and each keeps its own filter and grouping.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    List<BlockMatch> family =
        shape.inputs().size() < 2
            ? List.of()
            : BlockMatch.family(shape, context, (model, match) -> true);
    if (family.size() > 1) {
      context.attempt(
          shape.block().span(),
          family.size()
              + " blocks each join "
              + RuleWording.names(shape.inputs())
              + ". They now read one CTE that does.",
          () -> share(family, context));
    }
  }

  private static Patch share(List<BlockMatch> family, RuleContext context) {

    SqlWriter sql = context.sql();
    List<BlockShape.Term> common = BlockMatch.commonTerms(family);
    FilterChecks.requireNoneCanFail(family, common, context);
    Select shared = BlockMatch.rowsOfAny(family, common, sql);
    String name = sql.freshName("joined");
    Patch patch = Patch.EMPTY;
    for (BlockMatch match : family) {
      BlockShape shape = match.shape();
      List<BlockShape.Term> own = match.ownTerms(common);
      context.requireRepeatable(shape.inputs(), shape.terms());

      List<BlockShape.Term> done = new ArrayList<>(shape.terms());
      done.removeAll(own);
      Set<Block.Input> all = new LinkedHashSet<>(shape.inputs());
      Map<Column, String> names = new HashMap<>();
      for (Column column : shape.columnsNeeded(all, done, shape.expressionsAbove(output -> true))) {
        FilterChecks.requireCannotFailForOthers(column, match, family, context);
        names.put(column, match.expose(column, shared));
      }
      patch =
          patch.and(
              match
                  .editOver(family.get(0).shape(), sql)
                  .drop(done)
                  .replace(all, name, name, names)
                  .patch());
    }
    return patch.and(
        sql.withClauses()
            .add(
                name, shared.text(), family.stream().map(match -> match.shape().block()).toList()));
  }
}
