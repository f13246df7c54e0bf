package dev.sqlwright.rewrite.rules.filter;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.FallibleColumns;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.BlockSubqueries;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of one output of a subquery that can matter to the block that reads it: at most those
 * that {@code key} has in the join of {@code inputs} under {@code terms}.
 *
 * @param match of the subquery's output with the key
 */
record WantedKeys(
    BlockShape shape, Set<Block.Input> inputs, List<BlockShape.Term> terms, SidedComparison match) {
  /** A copy of a larger join costs more than any estimate of it shows. */
  private static final int MOST_INPUTS = 4;

  /**
   * For a column that the block joins on, the keys of its partner.
   *
   * @param independent passes the operators that do not read the subquery
   */
  static @Nullable WantedKeys ofJoin(
      BlockShape shape, Block.Input input, Column column, Predicate<Relation> independent) {
    for (SidedComparison equality : JoinTerms.of(shape, input).equalities()) {
      Block.Input partner =
          equality.other() instanceof Expr.ColumnRef key ? shape.owner(key.column()) : null;
      if (Exprs.asColumn(equality.own()) != column
          || partner == null
          || !isUsable(partner, independent)) {
        continue;
      }
      WantedKeys direct =
          of(shape, Set.of(partner), equality, term -> BlockSubqueries.in(term.expr()).isEmpty());
      if (direct.isNarrow()) {
        return direct;
      }
      WantedKeys joined =
          ofAllJoined(shape, partner, equality, other -> other != input, independent);
      if (joined.isNarrow()) {
        return joined;
      }
    }
    return null;
  }

  /**
   * For a filter {@code key IN (SELECT ...)}, the keys of the rows that pass the block's other
   * filters.
   */
  static @Nullable WantedKeys ofTest(
      BlockShape shape, BlockShape.Term term, Predicate<Relation> independent) {
    if (term.outerJoin() != null
        || shape.block().kind() != Block.Kind.SELECT
        || !(term.expr() instanceof Expr.Subquery test)
        || !test.outerColumns().isEmpty()
        || Conditions.pairs(test).size() != 1
        || !(test.operands().get(0) instanceof Expr.ColumnRef key)) {
      return null;
    }
    Block.Input owner = shape.owner(key.column());
    if (owner == null || !isUsable(owner, independent)) {
      return null;
    }
    SidedComparison equality =
        new SidedComparison(
            new Expr.ColumnRef(test.query().columns().get(0), test.span()), Comparison.EQUAL, key);
    WantedKeys keys = ofAllJoined(shape, owner, equality, other -> true, independent);
    return keys.isNarrow() ? keys : null;
  }

  private static WantedKeys ofAllJoined(
      BlockShape shape,
      Block.Input start,
      SidedComparison match,
      Predicate<Block.Input> wanted,
      Predicate<Relation> independent) {
    Set<Block.Input> inputs =
        shape.connected(
            start,
            term ->
                term.outerJoin() == null
                    && term.expr() instanceof Expr.Compare compare
                    && compare.operator() == Comparison.EQUAL
                    && term.inputs().stream()
                        .allMatch(
                            input ->
                                wanted.test(input)
                                    && !shape.isOuter(input)
                                    && isUsable(input, independent)));
    return of(
        shape,
        inputs,
        match,
        term ->
            !Exprs.any(term.expr(), Failures::canFail)
                && BlockSubqueries.in(term.expr()).stream()
                    .allMatch(
                        inside ->
                            inside.outerColumns().isEmpty()
                                && independent.test(inside.query().root())));
  }

  private static WantedKeys of(
      BlockShape shape,
      Set<Block.Input> inputs,
      SidedComparison match,
      Predicate<BlockShape.Term> copied) {
    return new WantedKeys(
        shape, inputs, shape.termsWithin(inputs).stream().filter(copied).toList(), match);
  }

  private static boolean isUsable(Block.Input input, Predicate<Relation> independent) {
    return independent.test(input.relation())
        && !(input.relation() instanceof Relation.Derived derived
            && !derived.outerColumns().isEmpty());
  }

  private boolean isNarrow() {
    return inputs.size() <= MOST_INPUTS
        && (terms.stream().anyMatch(term -> term.inputs().size() == 1)
            || inputs.stream().anyMatch(input -> !(input.relation() instanceof Relation.Scan)));
  }

  /**
   * Whether they come from all the rows that the subquery reads, as when two CTEs group a third.
   */
  boolean areAllOf(BlockShape subquery) {
    List<Relation> rows = Trees.throughDefinitions(subquery.block().root());
    Set<Relation> shared = Trees.identitySet();
    shared.addAll(rows);
    List<Relation> own = Trees.throughDefinitions(inputs.iterator().next().relation());
    own.removeIf(shared::contains);
    return inputs.size() == 1
        && terms.isEmpty()
        && own.stream().allMatch(relation -> keepsEveryKey(relation, rows));
  }

  private static boolean keepsEveryKey(Relation relation, List<Relation> rows) {
    if (relation instanceof Relation.Scan scan) {
      return Trees.only(Relation.Scan.class, rows).stream()
          .anyMatch(other -> other.table().name().equals(scan.table().name()));
    }
    return relation instanceof Relation.Use
        || relation instanceof Relation.Derived
        || relation instanceof Relation.Project
        || relation instanceof Relation.Distinct
        || (relation instanceof Relation.Aggregate aggregate && !aggregate.keys().isEmpty());
  }

  /** The CTEs and views that {@link #select} names. */
  List<Relation.Use> uses() {
    List<Relation> read = new ArrayList<>();
    inputs.forEach(input -> read.addAll(Trees.beneath(input.relation())));
    terms.forEach(
        term ->
            BlockSubqueries.in(term.expr())
                .forEach(inside -> read.addAll(Trees.beneath(inside.query().root()))));
    return Trees.only(Relation.Use.class, read);
  }

  String select(RuleContext context) {
    context.requireComparesAlike(match);
    FallibleColumns fallible = context.facts().fallibleColumns();
    if (!isComputedOnce(context)
        && (fallible.failsUnguarded(match.other())
            || inputs.stream()
                .anyMatch(
                    input -> !fallible.inside(input.relation(), column -> false).isEmpty()))) {
      throw new Refusal(
          "a copy of the keys' query would lack the filters that keep it from failing");
    }
    context.requireRepeatable(
        isSortKeyOfTopN(context) || isComputedOnce(context) ? List.of() : inputs, terms);
    Select keys = context.sql().select(shape).from(inputs, terms);
    return keys.item(keys.expressions().write(match.other())).text();
  }

  /** PostgreSQL gives all the readers of a CTE the same rows, which Redshift does not promise. */
  private boolean isComputedOnce(RuleContext context) {
    return !context.isColumnStore()
        && inputs.size() == 1
        && inputs.iterator().next().relation() instanceof Relation.Use use
        && use.definition().isKeptFor(2);
  }

  /** Whichever of some tied rows a LIMIT takes, they have the same sort keys. */
  private boolean isSortKeyOfTopN(RuleContext context) {
    Block.Input partner = inputs.iterator().next();
    Query query =
        partner.relation() instanceof Relation.Use use
            ? use.definition().body()
            : partner.relation() instanceof Relation.Derived derived ? derived.query() : null;
    return inputs.size() == 1
        && terms.isEmpty()
        && query != null
        && query.columns().size() == partner.columns().size()
        && query.root() instanceof Relation.Limit limit
        && limit.input() instanceof Relation.Sort sort
        && context.facts().determinism().isRepeatable(sort)
        && Trees.expressions(limit).stream().allMatch(context.facts().determinism()::isRepeatable)
        && sort.keys().stream()
            .anyMatch(
                sorted ->
                    Exprs.asColumn(sorted.value())
                        == query
                            .columns()
                            .get(partner.columns().indexOf(Exprs.asColumn(match.other()))));
  }
}
