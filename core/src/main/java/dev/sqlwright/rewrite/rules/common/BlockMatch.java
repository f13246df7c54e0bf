package dev.sqlwright.rewrite.rules.common;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.Blocks;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.FallibleColumns;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Select;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A block that reads the same tables as a model block, joined in the same way, whatever their order
 * and aliases.
 *
 * @param twins the model's column for each of this block's
 */
public record BlockMatch(BlockShape shape, Map<Column, Column> twins, Blocks blocks) {

  /** The model itself and the later blocks that match it and pass {@code alike}. */
  public static List<BlockMatch> family(
      BlockShape model, RuleContext context, BiPredicate<BlockShape, BlockMatch> alike) {
    List<BlockMatch> family = new ArrayList<>();
    for (Block block : context.facts().statement().blocks()) {
      BlockShape shape =
          block.kind() == Block.Kind.SELECT
                  && block.inputs().size() == model.inputs().size()
                  && context.isEditable(block.root(), block.span())
              ? context.facts().blocks().shape(block)
              : null;
      BlockMatch match = shape == null ? null : of(model, shape, context.facts().blocks());
      if (match != null
          && alike.test(model, match)
          && !match.shape().isCorrelated()
          && family.stream()
              .noneMatch(other -> block.span().contains(other.shape().block().span()))) {
        if (family.isEmpty() && shape != model) {
          // An earlier block is the model of this family.
          return List.of();
        }
        family.add(match);
      }
    }
    return family;
  }

  private static @Nullable BlockMatch of(BlockShape model, BlockShape shape, Blocks blocks) {
    Map<Column, Column> twins = new HashMap<>();
    List<Block.Input> free = new ArrayList<>(model.inputs());
    for (Block.Input input : shape.inputs()) {
      Block.Input twin =
          free.stream()
              .filter(
                  candidate ->
                      twins(input, candidate) != null
                          && shape.isOuter(input) == model.isOuter(candidate))
              .findFirst()
              .orElse(null);
      if (twin == null) {
        return null;
      }
      free.remove(twin);
      twins.putAll(Objects.requireNonNull(twins(input, twin)));
    }
    BlockMatch match = new BlockMatch(shape, twins, blocks);
    return !twins.isEmpty()
            && joinsOf(shape).stream()
                .allMatch(
                    own ->
                        joinsOf(model).stream().anyMatch(modelled -> match.isSame(own, modelled)))
            && joinsOf(model).stream().allMatch(match::hasTerm)
        ? match
        : null;
  }

  /**
   * What the family shares is computed whenever one block is read. That must not run a block that a
   * CASE, a COALESCE or an OR around it would have spared its failure.
   */
  public void requireUnguarded(RuleContext context) {
    FallibleColumns fallible = context.facts().fallibleColumns();
    List<Expr> work = new ArrayList<>(shape.terms().stream().map(BlockShape.Term::expr).toList());
    if (shape.block().aggregate() != null) {
      work.addAll(Trees.expressions(shape.block().aggregate()));
    }
    Facts facts = context.facts();
    boolean failsInside = fallible.anywhereIn(shape.block().root());
    boolean canFail = failsInside || work.stream().map(Failures::widen).anyMatch(fallible::canFail);
    context.require(
        !canFail
            || !(Failures.isGuarded(shape.block(), facts)
                || hasUnreadFallibleCall(facts)
                || (failsInside && isInInnerSelectList(facts))),
        "it could fail, and the original runs it only under a condition");
  }

  /** Such a subquery runs only once some row's reader asks for its column. */
  private boolean isInInnerSelectList(Facts facts) {
    Query result = facts.statement().query();
    return Trees.only(Relation.Project.class, facts.relations()).stream()
        .filter(list -> result == null || Collections.disjoint(list.columns(), result.columns()))
        .flatMap(list -> Exprs.subqueries(Trees.expressions(list)).stream())
        .anyMatch(subquery -> subquery.span().contains(shape.block().span()));
  }

  /** The engine leaves out an aggregate that nothing reads, but not from what is shared. */
  private boolean hasUnreadFallibleCall(Facts facts) {
    Relation.Aggregate aggregate = shape.block().aggregate();
    return aggregate != null
        && aggregate.calls().stream()
            .filter(call -> !facts.requiredColumns().isRequired(call.column()))
            .flatMap(call -> Trees.expressions(call).stream())
            .anyMatch(facts.fallibleColumns()::failsUnguarded);
  }

  /** The equalities between inputs, and all that stands in the ON of an outer join. */
  static List<BlockShape.Term> joinsOf(BlockShape shape) {
    return shape.terms().stream()
        .filter(
            term ->
                term.outerJoin() != null
                    || (term.inputs().size() > 1
                        && term.expr() instanceof Expr.Compare compare
                        && compare.operator() == Comparison.EQUAL))
        .toList();
  }

  /** Column for column, if the two inputs read one table or one CTE that has columns; else null. */
  public static @Nullable Map<Column, Column> twins(Block.Input from, Block.Input to) {
    boolean same =
        from.relation() instanceof Relation.Scan a
            ? to.relation() instanceof Relation.Scan b
                && a.table().name().equals(b.table().name())
                && a.reference().plain()
                && b.reference().plain()
                && a.table().columnsComplete()
            : from.relation() instanceof Relation.Use one
                && to.relation() instanceof Relation.Use other
                && one.definition() == other.definition()
                && from.columns().stream().noneMatch(Column::isRest);
    if (!same || from.columns().isEmpty() || from.columns().size() != to.columns().size()) {
      return null;
    }
    Map<Column, Column> twins = new HashMap<>();
    List<Column> ours = from.columns();
    List<Column> theirs = to.columns();
    for (int i = 0; i < ours.size(); i++) {
      twins.put(ours.get(i), theirs.get(i));
    }
    return twins;
  }

  public static Expr translate(Expr expr, Map<Column, Column> twins) {
    return Exprs.withColumns(expr, column -> twins.getOrDefault(column, column));
  }

  /** Whether an expression of this block says what one of the model does. */
  public boolean same(Expr own, Expr modelled) {
    if (own instanceof Expr.Subquery ours && modelled instanceof Expr.Subquery theirs) {
      return isSameList(ours, theirs);
    }
    Expr translated = translate(own, twins);
    return Exprs.same(translated, modelled)
        || (translated instanceof Expr.Compare compare
            && Exprs.same(
                new Expr.Compare(
                    compare.operator().mirrored(),
                    /* left= */ compare.right(),
                    /* right= */ compare.left(),
                    compare.span()),
                modelled));
  }

  /** Two tests of one value against the same uncorrelated list. */
  private boolean isSameList(Expr.Subquery own, Expr.Subquery modelled) {
    BlockShape ours = blocks.shape(own.query());
    BlockShape theirs = blocks.shape(modelled.query());
    if (own == modelled
        || ours == null
        || theirs == null
        || Conditions.pairs(own).size() != 1
        || Conditions.pairs(modelled).size() != 1
        || !own.outerColumns().isEmpty()
        || !ours.block().isSelectProjectJoin()
        || !theirs.block().isSelectProjectJoin()
        || ours.inputs().size() != theirs.inputs().size()) {
      return own == modelled;
    }
    BlockMatch list = of(theirs, ours, blocks);
    return list != null
        && same(own.operands().get(0), modelled.operands().get(0))
        && list.same(listed(ours), listed(theirs))
        && theirs.terms().stream().allMatch(list::hasTerm)
        && list.ownTerms(theirs.terms()).isEmpty();
  }

  private static Expr listed(BlockShape list) {
    return Objects.requireNonNull(list.block().project()).outputs().get(0).value();
  }

  boolean hasTerm(BlockShape.Term modelled) {
    return shape.terms().stream().anyMatch(term -> isSame(term, modelled));
  }

  private boolean isSame(BlockShape.Term own, BlockShape.Term modelled) {
    Block.Input outerJoin = own.outerJoin();
    boolean samePlace =
        outerJoin == null
            ? modelled.outerJoin() == null
            : modelled.outerJoin() != null
                && modelled.outerJoin().columns().contains(twins.get(outerJoin.columns().get(0)));
    return samePlace && same(own.expr(), modelled.expr());
  }

  /** The model's terms that every block of the family has. */
  public static List<BlockShape.Term> commonTerms(List<BlockMatch> family) {
    return family.get(0).shape().terms().stream()
        .filter(term -> family.stream().allMatch(match -> match.hasTerm(term)))
        .toList();
  }

  /** This block's terms beyond the common ones. */
  public List<BlockShape.Term> ownTerms(List<BlockShape.Term> common) {
    return shape.terms().stream()
        .filter(term -> common.stream().noneMatch(modelled -> isSame(term, modelled)))
        .toList();
  }

  /** The same, over the model's columns. */
  public List<Expr> ownConditions(List<BlockShape.Term> common) {
    return ownTerms(common).stream().map(term -> translate(term.expr(), twins)).toList();
  }

  /** Writes this block's expressions over the model's inputs. */
  public ExprWriter writerOver(BlockShape model, SqlWriter sql) {
    ExprWriter modelled = sql.expressions(model);
    ExprWriter writer = sql.expressions(shape);
    if (shape != model) {
      twins.forEach((own, twin) -> writer.rename(own, modelled.write(twin)));
    }
    return writer;
  }

  /**
   * An edit after which this block reads the columns under the model's names, which may be others.
   */
  public BlockEdit editOver(BlockShape model, SqlWriter sql) {
    return sql.edit(shape).offer(twins.values().stream().map(model::nameOf).toList());
  }

  /** Has the shared SELECT give the twin of a column, and returns its name there. */
  public String expose(Column own, Select shared) {
    Column twin = Objects.requireNonNull(twins.get(own));
    shared.expose(twin);
    return Objects.requireNonNull(shared.exposed().get(twin));
  }

  /** The model's FROM, with the rows that matter to any of the blocks. */
  public static Select rowsOfAny(
      List<BlockMatch> family, List<BlockShape.Term> common, SqlWriter sql) {
    BlockShape model = family.get(0).shape();
    Select rows = sql.select(model).from(new LinkedHashSet<>(model.inputs()), common);
    String any = anyOwnTerms(family, common, sql);
    return any == null ? rows : rows.where(any);
  }

  /** Null when one block takes every row. */
  private static @Nullable String anyOwnTerms(
      List<BlockMatch> family, List<BlockShape.Term> common, SqlWriter sql) {
    Set<String> arms = new LinkedHashSet<>();
    for (BlockMatch match : family) {
      List<String> terms =
          match.writerOver(family.get(0).shape(), sql).terms(match.ownTerms(common));
      if (terms.isEmpty()) {
        return null;
      }
      arms.add(terms.size() == 1 ? terms.get(0) : "(" + String.join(" AND ", terms) + ")");
    }
    return "(" + String.join("\n  OR ", arms) + ")";
  }
}
