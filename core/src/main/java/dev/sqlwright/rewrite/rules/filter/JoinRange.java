package dev.sqlwright.rewrite.rules.filter;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.Bounds;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

final class JoinRange implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "join-range",
          "Bounds a large table's sort key by the least and greatest value that it is joined to.",
          """
      Blocks are skipped by a range, not by a join. When a staging table or a one-row table of parameters is \
      matched on the sort key, the rule adds `key >= (SELECT MIN(...))` and `key <= (SELECT MAX(...))`. It serves \
      queries, the target of UPDATE and DELETE, and on PostgreSQL that of MERGE.""");

  /** The other side is read twice more, so it must be this much smaller. */
  private static final double LEAST_RATIO = 20;

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public boolean onlyAddsImpliedFilter() {
    return true;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    if (context.isOneNodeColumnStore()) {
      return;
    }
    for (Block.Input input : shape.inputs()) {
      if (!(input.relation() instanceof Relation.Scan) || !Bounds.takesTerms(shape, input)) {
        continue;
      }
      double rows = context.estimates().rows(input.relation());
      for (SidedComparison comparison : JoinTerms.of(shape, input).comparisons()) {
        Set<Block.Input> partners = shape.inputsOf(comparison.other());
        if (isWanted(shape, input, comparison, context)
            && partners.size() == 1
            && shape.readsOnly(comparison.other(), partners)
            && context.allows(
                !shape.isOuter(partners.iterator().next())
                    || comparison.other() instanceof Expr.ColumnRef,
                "the other side has a value for rows that an outer join did not match")
            && context.estimates().rows(partners.iterator().next().relation()) * LEAST_RATIO
                <= rows) {
          propose(shape, input, comparison, shape, partners, shape.termsWithin(partners), context);
        }
      }
      shape
          .termsOf(input)
          .forEach(term -> proposeForSubquery(shape, input, term.expr(), rows, context));
    }
  }

  /** {@code key IN (SELECT k ...)}, and {@code EXISTS (... WHERE k = key)}. */
  private static void proposeForSubquery(
      BlockShape shape, Block.Input input, Expr term, double rows, RuleContext context) {
    BlockShape inner =
        term instanceof Expr.Subquery subquery
                && (subquery.kind() == Expr.Subquery.Kind.EXISTS
                    || !Conditions.pairs(subquery).isEmpty())
            ? context.facts().blocks().shape(subquery.query())
            : null;
    if (inner == null
        || inner.inputs().size() != 1
        || !inner.block().isSelectProjectJoin()
        || context.estimates().rows(inner.inputs().get(0).relation()) * LEAST_RATIO > rows) {
      return;
    }
    JoinTerms terms = JoinTerms.of(inner.terms(), column -> inner.owner(column) != null);
    List<SidedComparison> comparisons = new ArrayList<>();
    terms.comparisons().forEach(inside -> comparisons.add(inside.mirrored()));
    List<Expr> operands = ((Expr.Subquery) term).operands();
    for (int i = 0; i < operands.size(); i++) {
      comparisons.add(
          new SidedComparison(
              operands.get(i),
              Comparison.EQUAL,
              Objects.requireNonNull(inner.block().project()).outputs().get(i).value()));
    }
    for (SidedComparison comparison : comparisons) {
      if (isWanted(shape, input, comparison, context)
          && inner.readsOnly(comparison.other(), inner.inputs())) {
        propose(
            shape, input, comparison, inner, Set.copyOf(inner.inputs()), terms.local(), context);
      }
    }
  }

  /** Without a sort key, a cheap test of a date can still spare most rows the join. */
  private static boolean isWanted(
      BlockShape shape, Block.Input input, SidedComparison comparison, RuleContext context) {
    return comparison.own() instanceof Expr.ColumnRef key
        && shape.owner(key.column()) == input
        && key.type().isOrdinal()
        && comparison.operator() != Comparison.NOT_EQUAL
        && !Exprs.readsAQuery(comparison.other())
        && (Bounds.prunes(key.column(), context.facts())
            || (key.type().isDateOrTimestamp() && shape.block().kind() != Block.Kind.SELECT))
        && !Bounds.isBounded(
            shape.termsOf(input),
            key.column(),
            bound ->
                (bound.limitsBelow() && !comparison.isUpperBound())
                    || (bound.limitsAbove() && !comparison.isLowerBound()));
  }

  private static void propose(
      BlockShape shape,
      Block.Input input,
      SidedComparison comparison,
      BlockShape source,
      Set<Block.Input> small,
      List<BlockShape.Term> filters,
      RuleContext context) {
    context.attempt(
        comparison.own().span(),
        RuleWording.name(input)
            + " is read only between the least and the greatest "
            + RuleWording.hint(comparison.own())
            + " that "
            + RuleWording.names(small)
            + " can match.",
        () -> {
          context.requireMovable(shape);
          context.requireRepeatable(small, filters);
          if (context.isColumnStore() && shape.block().kind() == Block.Kind.MERGE) {
            throw new Refusal("Redshift is not known to take a subquery in the ON of a MERGE");
          }
          context.requireComparesAlike(comparison);
          context.requireCannotFail(comparison.other());
          if (small.stream()
              .anyMatch(
                  own ->
                      own.relation() instanceof Relation.Derived derived
                          && !derived.outerColumns().isEmpty())) {
            throw new Refusal("the other side reads an outer query");
          }
          String key = context.sql().expressions(shape).qualified().write(comparison.own());
          List<String> terms = new ArrayList<>();
          if (!comparison.isUpperBound()) {
            terms.add(key + " >= " + extreme("MIN", comparison, source, small, filters, context));
          }
          if (!comparison.isLowerBound()) {
            terms.add(key + " <= " + extreme("MAX", comparison, source, small, filters, context));
          }
          return Bounds.add(shape, input, terms, context.sql());
        });
  }

  private static String extreme(
      String function,
      SidedComparison comparison,
      BlockShape source,
      Set<Block.Input> small,
      List<BlockShape.Term> filters,
      RuleContext context) {
    Select select = context.sql().select(source).from(small, filters);
    return select
        .item(function + "(" + select.expressions().write(comparison.other()) + ")")
        .parenthesized();
  }
}
