package dev.sqlwright.rewrite.rules.filter;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.estimate.PricedStatement;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.SqlWriter;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class NarrowSetOperation implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "narrow-set-operation",
          "Narrows the large sides of INTERSECT and EXCEPT by the small one.",
          """
      A row that the smallest side of an INTERSECT lacks, or the left side of an EXCEPT, cannot matter in the \
      others. The rule filters them by one of its columns. Set operations match NULL with NULL and IN does not, \
      so that column must be NOT NULL on one side.""");

  /** A side must be this many times the small one to be worth narrowing. */
  private static final double LEAST_RATIO = 3;

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(Relation relation, RuleContext context) {
    if (!(relation instanceof Relation.SetOperation operation)
        || operation.operator() == Relation.SetOperation.Operator.UNION) {
      return;
    }
    PricedStatement estimates = context.estimates();
    List<Query> branches = operation.branches();
    Query small =
        operation.operator() == Relation.SetOperation.Operator.EXCEPT
            ? branches.get(0)
            : Collections.min(
                branches, Comparator.comparingDouble(branch -> estimates.rows(branch.root())));
    BlockShape source = context.facts().blocks().shape(small);
    if (source == null
        || source.isCorrelated()
        || branches.stream()
            .anyMatch(branch -> branch.columns().stream().anyMatch(Column::isRest))) {
      return;
    }
    for (Query large : branches) {
      BlockShape shape = context.facts().blocks().shape(large);
      if (large == small
          || shape == null
          || estimates.rows(shape.block().rows()) < LEAST_RATIO * estimates.rows(small.root())) {
        continue;
      }
      // The column with the most values tells rows apart best. One that cannot be NULL comes first.
      List<Integer> positions =
          IntStream.range(0, small.columns().size())
              .boxed()
              .filter(i -> OutputFilter.source(shape, large.columns().get(i), context) != null)
              .sorted(
                  Comparator.comparing((Integer i) -> mayMatchNulls(small, large, i, context))
                      .thenComparingDouble(i -> -estimates.distinctValues(large.columns().get(i))))
              .toList();
      if (!positions.isEmpty()) {
        int at = positions.get(0);
        context.attempt(
            large.span(),
            "This side of the "
                + operation.operator()
                + " keeps only the rows whose "
                + large.columns().get(at).name()
                + " the small side has.",
            () -> narrow(branches, small, large, shape, at, context));
      }
    }
  }

  private static boolean mayMatchNulls(Query small, Query large, int at, RuleContext context) {
    return Stream.of(small, large)
        .allMatch(
            side ->
                context.facts().nullability().of(side.root(), side.columns().get(at))
                    != Nullability.NOT_NULL);
  }

  private static Patch narrow(
      List<Query> branches,
      Query small,
      Query large,
      BlockShape shape,
      int at,
      RuleContext context) {
    context.require(
        !mayMatchNulls(small, large, at, context), "each column can be NULL on both sides");
    context.require(
        context.facts().determinism().isRepeatable(small.root()),
        "two copies of its small side could give different rows");
    // A third side can decide the type in which all are compared.
    context.require(
        branches.stream()
            .allMatch(
                side ->
                    Interchangeable.comparesAlike(
                        small.columns().get(at).type(), side.columns().get(at).type())),
        "the two sides are not known to have like types");
    if (small.columns().stream()
        .anyMatch(
            column -> context.facts().origins().definition(column) instanceof Expr.Parameter)) {
      throw new Refusal("a parameter takes its type from the other side, which a copy would lack");
    }
    SqlWriter sql = context.sql();
    List<String> names =
        small.columns().stream().map(column -> sql.freshName(column.name())).toList();
    String list =
        "SELECT "
            + names.get(at)
            + "\nFROM "
            + sql.parenthesized(sql.text(small.span()))
            + " AS "
            + sql.freshName("small")
            + " ("
            + String.join(", ", names)
            + ")";
    return OutputFilter.keepListed(
        shape,
        Objects.requireNonNull(OutputFilter.source(shape, large.columns().get(at), context)),
        sql.parenthesized(list),
        sql);
  }
}
