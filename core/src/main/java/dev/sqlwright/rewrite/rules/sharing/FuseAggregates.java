package dev.sqlwright.rewrite.rules.sharing;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.aggregate.PartialAggregates;
import dev.sqlwright.rewrite.rules.common.BlockMatch;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import dev.sqlwright.sql.SqlWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class FuseAggregates implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "fuse-aggregates",
          "Computes the aggregates of several subqueries or UNION ALL branches in one pass.",
          """
      Blocks that read the same tables and have the same GROUP BY become one CTE, where each block's own filter is \
      a CASE inside its aggregates. Each block then reads its columns from that CTE, and still lacks the groups \
      for which it had no row. Where no row can pass the filters of two blocks, the CTE groups by which one it passes.""");

  private static final double NEARLY_ALL = 0.7;

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    List<BlockMatch> family =
        shape.block().aggregate() == null
            ? List.of()
            : BlockMatch.family(shape, context, FuseAggregates::groupsAlike);
    if (family.size() < 2) {
      return;
    }
    String message =
        family.size()
            + " blocks each read "
            + RuleWording.names(shape.inputs())
            + ". One pass now computes the aggregates of all.";
    List<BlockShape.Term> common = BlockMatch.commonTerms(family);
    context.attempt(shape.block().span(), message, () -> fuse(family, common, null, context));
    if (family.stream().anyMatch(match -> !match.ownTerms(common).isEmpty())) {
      context.attemptIfAny(
          shape.block().span(),
          message,
          () -> {
            Selector selector = Selector.of(family, common, context);
            return selector != null
                    && context.allows(
                        family.stream().noneMatch(match -> canFail(match, context)),
                        "an aggregate's argument could fail on the rows of another block")
                ? fuse(family, common, selector, context)
                : null;
          });
    }
  }

  private static List<Expr> keys(BlockShape shape) {
    Relation.Aggregate aggregate = Objects.requireNonNull(shape.block().aggregate());
    return aggregate.keys().stream()
        .map(Relation.Computed::value)
        .filter(key -> !Exprs.columns(key).isEmpty())
        .toList();
  }

  private static boolean groupsAlike(BlockShape model, BlockMatch match) {
    Relation.Aggregate aggregate = match.shape().block().aggregate();
    return aggregate != null
        && aggregate.sets().isEmpty()
        && !(aggregate.keys().isEmpty() && aggregate.calls().isEmpty())
        && keys(match.shape()).stream()
            .allMatch(own -> keys(model).stream().anyMatch(key -> match.same(own, key)))
        && aggregate.keys().isEmpty() == keys(model).isEmpty()
        && keys(model).stream()
            .allMatch(key -> keys(match.shape()).stream().anyMatch(own -> match.same(own, key)));
  }

  private static Patch fuse(
      List<BlockMatch> family,
      List<BlockShape.Term> common,
      @Nullable Selector selector,
      RuleContext context) {
    BlockShape model = family.get(0).shape();
    SqlWriter sql = context.sql();
    FilterChecks.requireNoneCanFail(family, common, context);
    Select fused =
        keepNearlyAll(family, common, context)
            ? sql.select(model).from(Set.copyOf(model.inputs()), common)
            : BlockMatch.rowsOfAny(family, common, sql);
    String name = sql.freshName("fused");

    Patch patch = Patch.EMPTY;
    for (int i = 0; i < family.size(); i++) {
      BlockMatch match = family.get(i);
      String test =
          selector == null
              ? null
              : fused.groupBy(selector.key()).compute(selector.key(), selector.hint())
                  + " = "
                  + selector.values().get(i);
      patch =
          patch.and(readFused(match, model, match.ownTerms(common), test, fused, name, context));
    }
    return patch.and(
        sql.withClauses()
            .add(name, fused.text(), family.stream().map(match -> match.shape().block()).toList()));
  }

  /** Then an OR of the blocks' filters would cost more than the rows that it drops. */
  private static boolean keepNearlyAll(
      List<BlockMatch> family, List<BlockShape.Term> common, RuleContext context) {
    BlockShape model = family.get(0).shape();
    if (model.inputs().size() > 1
        || keys(model).stream().anyMatch(context.facts().fallibleColumns()::canFail)) {
      return false;
    }
    List<Expr> arms =
        family.stream()
            .<Expr>map(match -> new Expr.And(match.ownConditions(common), model.block().span()))
            .toList();
    return context
            .estimates()
            .selectivity(
                model.inputs().get(0).relation(), List.of(new Expr.Or(arms, model.block().span())))
        > NEARLY_ALL;
  }

  private static boolean canFail(BlockMatch match, RuleContext context) {
    return Trees.expressions(Objects.requireNonNull(match.shape().block().aggregate())).stream()
        .anyMatch(context.facts().fallibleColumns()::canFail);
  }

  /**
   * @param selected the test for the groups that are this block's, if it has its own
   */
  private static Patch readFused(
      BlockMatch match,
      BlockShape model,
      List<BlockShape.Term> own,
      @Nullable String selected,
      Select fused,
      String name,
      RuleContext context) {
    BlockShape shape = match.shape();
    Relation.Aggregate aggregate = Objects.requireNonNull(shape.block().aggregate());
    context.require(
        !aggregate.mayHaveOtherCalls() && context.facts().determinism().isRepeatable(aggregate),
        "it calls a function that is volatile, that we do not know, or that depends on the order of rows");

    match.requireUnguarded(context);
    SqlWriter sql = context.sql();
    ExprWriter below = match.writerOver(model, sql);
    BlockEdit edit = sql.edit(shape).drop(shape.terms());
    // With no GROUP BY the block gives a row even when its group is missing.
    boolean regroups = selected != null && aggregate.keys().isEmpty();
    if (!regroups) {
      edit.ungroup();
    }
    if (!own.isEmpty() && !aggregate.keys().isEmpty()) {
      requireSafeHaving(shape.block(), context);
    }
    for (Expr key : keys(shape)) {
      Expr modelled =
          keys(model).stream()
              .filter(candidate -> match.same(key, candidate))
              .findFirst()
              .orElseThrow();
      String text = fused.expressions().write(modelled);
      // Each block would show the spelling of its own rows: 1.0 in one, and 1.00 in another.
      context.require(
          own.isEmpty()
              || context.facts().interchangeable().withinGroup(key)
              || (key.type().kind() == SqlType.Kind.VARCHAR
                  && key.type().collation().isDeterministic()),
          "values of a key that compare equal may not be the same");
      edit.expressions().replace(key, fused.groupBy(modelled).compute(text, RuleWording.hint(key)));
    }
    String filter =
        selected != null || own.isEmpty() ? null : String.join(" AND ", below.terms(own));
    for (Relation.Aggregate.Call call : aggregate.calls()) {
      // GROUPING must spell a key as the fused block does.
      context.require(
          (filter == null && !regroups && !call.is(Builtin.GROUPING))
              || PartialAggregates.skipsNulls(call),
          "one of its aggregates is GROUPING, or does not pass over NULLs");
      String value =
          fused.compute(
              filter == null ? below.call(call) : filtered(call, filter, below), call.function());
      edit.expressions()
          .rename(call.column(), regroups ? PartialAggregates.ofOneOrNone(call, value) : value);
    }
    if (selected != null) {
      edit.addFilter(selected);
    } else if (filter != null && !aggregate.keys().isEmpty()) {
      edit.addFilter(fused.compute("COUNT(CASE WHEN " + filter + " THEN 1 END)", "rows") + " > 0");
    }
    shape.inputs().forEach(edit::forget);
    return edit.replace(new LinkedHashSet<>(shape.inputs()), name).patch();
  }

  /**
   * HAVING comes to stand beside the cheaper test for the block's groups, which only PostgreSQL is
   * sure to make first.
   */
  private static void requireSafeHaving(Block block, RuleContext context) {
    Relation.Filter having = block.filter(Relation.Filter.Clause.HAVING);
    if (context.isColumnStore()
        && having != null
        && context.facts().fallibleColumns().failsUnguarded(having.condition())) {
      context.requireCannotFail(having.condition());
    }
  }

  private static boolean takesTypeFromItsPlace(Expr value) {
    return (value instanceof Expr.Literal || value instanceof Expr.Parameter)
        && value.type().kind() != SqlType.Kind.BOOLEAN;
  }

  private static String filtered(Relation.Aggregate.Call call, String filter, ExprWriter writer) {
    if (call.column().type().kind() == SqlType.Kind.BOOLEAN
        && call.arguments().stream().anyMatch(FuseAggregates::takesTypeFromItsPlace)) {
      throw new Refusal("inside a CASE, the argument of one of its aggregates would be text");
    }
    Expr value = PartialAggregates.value(call);
    return call.function().toUpperCase(Locale.ROOT)
        + (call.distinct() ? "(DISTINCT " : "(")
        + "CASE WHEN "
        + filter
        + " THEN "
        + (value == null ? "1" : writer.write(value))
        + " END)";
  }
}
