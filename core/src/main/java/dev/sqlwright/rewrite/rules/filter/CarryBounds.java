package dev.sqlwright.rewrite.rules.filter;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.date.DateGap;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.BlockSubqueries;
import dev.sqlwright.rewrite.rules.common.Bounds;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.rewrite.rules.filter.DateLimit.Side;
import dev.sqlwright.sql.ExprWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

final class CarryBounds implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "carry-bounds",
          "Repeats a filter on each table that it is proved to hold for.",
          """
      Engines carry little but `= constant` from one table to another. The rule carries ranges and lists across \
      equalities, onto the optional side of an outer join, into CTEs and grouped subqueries, and onto the target of \
      UPDATE, DELETE and MERGE. It also carries dates across a range join, such as a rolling window.""");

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
    for (Block.Input input : shape.inputs()) {
      if (!Bounds.takesTerms(shape, input)) {
        continue;
      }
      List<BlockShape.Term> own = shape.termsOf(input);
      List<Expr> proved =
          input.relation() instanceof Relation.Scan scan
              ? new ArrayList<>(context.facts().copyableRestrictions().proved(scan))
              : new ArrayList<>();
      proved.removeIf(
          term ->
              !isSimple(term, context)
                  || mayFixSubtotalKey(term, context)
                  || own.stream().anyMatch(written -> says(written.expr(), term)));
      List<DateLimit> carried = acrossRanges(shape, input, own);
      carried.removeIf(
          bound ->
              bound.seconds() == 0
                  && proved.stream()
                      .anyMatch(term -> Exprs.columns(term).contains(bound.column())));
      if (!proved.isEmpty() || !carried.isEmpty()) {
        context.attempt(
            input.span(),
            "A filter that the query has elsewhere holds for "
                + RuleWording.name(input)
                + " too, and is repeated there.",
            () -> {
              context.requireMovable(shape);
              ExprWriter writer = context.sql().expressions(shape).qualified();
              Set<String> terms = new LinkedHashSet<>(proved.stream().map(writer::term).toList());
              for (DateLimit bound : carried) {
                context.require(
                    context.facts().determinism().isRepeatable(bound.value()),
                    "the bound could differ where it is repeated");
                terms.add(bound.sql(writer, context.sql()));
              }
              return Bounds.add(shape, input, terms, context.sql());
            });
      }
    }
  }

  /** A range or a list of the bare column, whose constants mean the same anywhere. */
  private static boolean isSimple(Expr term, RuleContext context) {
    List<Expr> parts = Exprs.children(term);
    boolean listed =
        term instanceof Expr.InList in
            && !in.negated()
            && in.value() instanceof Expr.ColumnRef
            && Exprs.columns(term).size() == 1;
    boolean bounded =
        !Bounds.of(term).isEmpty()
            && Bounds.of(term).stream()
                .allMatch(
                    bound ->
                        bound.tested() instanceof Expr.ColumnRef
                            && (bound.limitsBelow() || bound.limitsAbove()));
    return (listed || bounded)
        && BlockSubqueries.in(term).isEmpty()
        && context.facts().determinism().isRepeatable(term)
        && !Exprs.any(term, Failures::canFail)
        && parts.stream().filter(part -> !Exprs.columns(part).isEmpty()).count() == 1;
  }

  /**
   * PostgreSQL 15 takes a column that equals a constant to need no sorting or DISTINCT, though a
   * subtotal blanks it.
   */
  private static boolean mayFixSubtotalKey(Expr term, RuleContext context) {
    boolean fixes =
        (term instanceof Expr.Compare compare && compare.operator() == Comparison.EQUAL)
            || (term instanceof Expr.InList in && in.items().size() == 1);
    return fixes
        && Trees.only(Relation.Aggregate.class, context.facts().relations()).stream()
            .anyMatch(aggregate -> !aggregate.sets().isEmpty());
  }

  /** Whether the written term gave rise to the proved one, or already tests its column so. */
  private static boolean says(Expr written, Expr proved) {
    return Exprs.columns(written).containsAll(Exprs.columns(proved))
        && (written.span().contains(proved.span()) || Exprs.same(written, proved));
  }

  /** {@code e.day >= c.day - 27} and {@code c.day >= X} give {@code e.day >= X - 27}. */
  private static List<DateLimit> acrossRanges(
      BlockShape shape, Block.Input input, List<BlockShape.Term> own) {
    List<DateLimit> carried = new ArrayList<>();
    for (DateGap gap :
        DateGap.of(
            own.stream().map(BlockShape.Term::expr).toList(),
            column -> shape.owner(column) == input)) {
      Block.Input partner = shape.owner(gap.other().column());
      Column column = gap.own().column();
      for (BlockShape.Term filter :
          partner == null ? List.<BlockShape.Term>of() : shape.termsWithin(Set.of(partner))) {
        for (Bounds.Bound bound : Bounds.of(filter.expr())) {
          if (Exprs.asColumn(bound.tested()) != gap.other().column()
              || (!bound.value().type().isZoneless() && Literals.text(bound.value()) == null)) {
            continue;
          }
          for (Side side : Side.values()) {
            Long seconds = side == Side.LOWER ? gap.leastSeconds() : gap.mostSeconds();
            if (seconds != null
                && side.isLimitedBy(bound)
                && !Bounds.isBounded(own, column, side::isLimitedBy)) {
              carried.add(
                  new DateLimit(column, side, bound.value(), bound.tested().type(), seconds));
            }
          }
        }
      }
    }
    return carried;
  }
}
