package dev.sqlwright.rewrite.rules.subquery;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Select;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class InequalityToExtreme implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "exists-to-extreme",
          "Answers \"is there a later row?\" from each group's MAX or MIN.",
          """
      Some row is later than this one exactly when the latest is. So where only the existence of a match matters \
      (EXISTS, NOT EXISTS, `LEFT JOIN ... IS NULL`, a join under DISTINCT) and the match has one inequality, the \
      table is cut to one row for each key. That cures "first per group" and "latest per group" by self-join. \
      For `<>` it keeps both MIN and MAX.""");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    for (Block.Input input :
        shape.block().kind() == Block.Kind.SELECT ? shape.inputs() : List.<Block.Input>of()) {
      JoinTerms terms = JoinTerms.of(shape, input);
      if (terms.inequalities().size() != 1
          || !terms.others().isEmpty()
          || !terms.inequalities().get(0).own().type().isOrdinal()) {
        continue;
      }
      BlockShape.Term unmatched = unmatchedTest(shape, input, context);
      List<BlockShape.Term> done = new ArrayList<>(shape.termsOf(input));
      if (unmatched != null) {
        done.add(unmatched);
      }
      // The rows of an anti-join have only NULLs from this side, but reading those is too rare to
      // serve.
      if ((unmatched != null || context.allowsOtherRepeats(shape))
          && shape
              .columnsNeeded(
                  Set.of(input),
                  done,
                  shape.expressionsAbove(context.facts().requiredColumns()::isRequired))
              .isEmpty()
          && !isReduced(input, terms, context)) {
        context.attempt(
            terms.inequalities().get(0).own().span(),
            "Only the existence of a match in "
                + RuleWording.name(input)
                + " matters, so it is cut to the extreme value of each group.",
            () -> reduce(shape, input, terms, unmatched, done, context));
      }
    }
  }

  private static boolean isReduced(Block.Input input, JoinTerms terms, RuleContext context) {
    Set<Column> keys = new HashSet<>();
    terms.equalities().forEach(equality -> keys.add(Exprs.asColumn(equality.own())));
    return context.keys().isUniqueOn(input.relation(), keys);
  }

  /** The {@code IS NULL} of WHERE that keeps exactly the rows that the outer join did not match. */
  private static BlockShape.@Nullable Term unmatchedTest(
      BlockShape shape, Block.Input input, RuleContext context) {
    for (BlockShape.Term term : shape.isOuter(input) ? shape.terms() : List.<BlockShape.Term>of()) {
      if (term.outerJoin() == null
          && term.expr() instanceof Expr.IsNull test
          && !test.negated()
          && test.value() instanceof Expr.ColumnRef ref
          && shape.owner(ref.column()) == input
          && !ref.type().mayPassForNull()
          && context.allows(
              context.facts().nullability().of(input.relation(), ref) == Nullability.NOT_NULL
                  || shape.termsOf(input).stream()
                      .anyMatch(
                          on -> NullRejection.rejects(on.expr(), column -> column == ref.column())),
              "the column that is tested can be NULL in a match too")) {
        return term;
      }
    }
    return null;
  }

  private static Patch reduce(
      BlockShape shape,
      Block.Input input,
      JoinTerms terms,
      BlockShape.@Nullable Term unmatched,
      List<BlockShape.Term> done,
      RuleContext context) {
    context.requireMovable(shape);
    terms.comparisons().forEach(context::requireComparesAlike);
    SidedComparison inequality = terms.inequalities().get(0);
    terms.comparisons().forEach(comparison -> context.requireCannotFail(comparison.own()));
    // The extreme of no rows is still a row, with which each outer row is compared.
    if (terms.equalities().isEmpty()
        && context.facts().fallibleColumns().failsUnguarded(inequality.other())) {
      context.requireCannotFail(inequality.other());
    }
    Set<Block.Input> only = Set.of(input);
    Select extremes = context.sql().select(shape).from(only, terms.local());
    BlockEdit edit = context.sql().edit(shape).drop(done);
    String alias = edit.aliasFor(only, "extremes");
    Set<Block.Input> partners = terms.partners(shape);
    for (SidedComparison equality : terms.equalities()) {
      String key = extremes.expressions().write(equality.own());
      edit.addJoinTerm(
          input,
          alias
              + "."
              + extremes.groupBy(key).compute(key, RuleWording.hint(equality.own()))
              + " = "
              + edit.expressions().operand(equality.other()),
          partners);
    }
    String value = extremes.expressions().write(inequality.own());
    String comparison =
        " " + inequality.operator().sql() + " " + edit.expressions().operand(inequality.other());
    List<String> bounds = new ArrayList<>();
    if (!inequality.isLowerBound()) {
      bounds.add(alias + "." + extremes.compute("MIN(" + value + ")", "min"));
    }
    if (!inequality.isUpperBound()) {
      bounds.add(alias + "." + extremes.compute("MAX(" + value + ")", "max"));
    }
    String test = String.join(" OR ", bounds.stream().map(bound -> bound + comparison).toList());
    edit.addJoinTerm(input, bounds.size() == 1 ? test : "(" + test + ")", partners);
    if (unmatched != null) {
      edit.addFilter(bounds.get(0) + " IS NULL");
    }
    return edit.replace(only, extremes.parenthesized(), alias, Map.of()).patch();
  }
}
