package dev.sqlwright.rewrite.rules.subquery;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.Blocks;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.rewrite.rules.common.SubqueryBorder;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Redirects;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.SqlWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

public final class MergeSubquery implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "merge-subquery",
          "Merges a CTE or subquery that only joins and filters into the block that reads it.",
          """
      This gains nothing by itself, and is kept only where it lets another rule see a join together with the \
      grouping or the LIMIT above it.""");

  /** The blocks that another rule needs to see merged, even if they hold no join. */
  private final @Nullable Predicate<BlockShape> sought;

  public MergeSubquery() {
    this(null);
  }

  private MergeSubquery(@Nullable Predicate<BlockShape> sought) {
    this.sought = sought;
  }

  /** The same rule, for a search that must look into each of these blocks, however deep. */
  public static Rewrite revealing(Predicate<BlockShape> sought) {
    return new MergeSubquery(sought);
  }

  @Override
  public boolean onlyRevealsText() {
    return sought != null;
  }

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    Block block = shape.block();
    boolean hasUse =
        block.aggregate() != null
            || block.limit() != null
            || block.distinct() != null
            || shape.terms().stream().anyMatch(term -> term.expr() instanceof Expr.IsNull);
    for (Block.Input input :
        hasUse && block.kind() == Block.Kind.SELECT && !shape.isCorrelated()
            ? shape.inputs()
            : List.<Block.Input>of()) {
      BlockShape body = bodyOf(input, context);
      if (body != null
          && body.block().isSelectProjectJoin()
          && !body.inputs().isEmpty()
          && !shape.isOuter(input)
          && !body.isCorrelated()
          && isWorthSeeing(body, context)
          && input.columns().stream().noneMatch(Column::isRest)
          && seesSameNames(input, body, shape, context)) {
        context.attempt(
            input.span(),
            RuleWording.name(input) + " is merged into the block that reads it.",
            () -> merge(shape, input, body, context));
      }
    }
  }

  /** A CTE that has other readers is copied, but only for a rule that seeks its tables. */
  private @Nullable BlockShape bodyOf(Block.Input input, RuleContext context) {
    Blocks blocks = context.facts().blocks();
    BlockShape own = blocks.ownBody(input);
    if (own != null
        || sought == null
        || !(input.relation() instanceof Relation.Use use)
        || use.definition().view() != null
        || use.definition().recursive()) {
      return own;
    }
    BlockShape shared = blocks.shape(use.definition().body());
    return shared != null && sought.test(shared) && context.facts().determinism().isRepeatable(use)
        ? shared
        : null;
  }

  private boolean isWorthSeeing(BlockShape body, RuleContext context) {
    return body.inputs().size() > 1
        || (sought != null && sought.test(body))
        || hidesJoin(body.inputs().get(0), context);
  }

  private boolean hidesJoin(Block.Input input, RuleContext context) {
    BlockShape body = context.facts().blocks().ownBody(input);
    return body != null
        && body.block().isSelectProjectJoin()
        && !body.inputs().isEmpty()
        && isWorthSeeing(body, context);
  }

  /**
   * A CTE's text moves past those after it, and one of them may have the name of a table that it
   * reads.
   */
  private static boolean seesSameNames(
      Block.Input input, BlockShape body, BlockShape shape, RuleContext context) {
    if (!(input.relation() instanceof Relation.Use use)) {
      return true;
    }
    Set<String> later = new HashSet<>();
    for (Definition definition : context.facts().statement().definitions()) {
      // The CTE's own name counts too, if it stays for other readers.
      boolean follows =
          definition.span().start() > body.block().span().start()
              || (definition == use.definition()
                  && context.facts().blocks().uses(definition).size() > 1);
      if (definition.view() == null && follows) {
        later.add(definition.name().toLowerCase(Locale.ROOT));
      }
    }
    return shape.block().withClauses().equals(body.block().withClauses())
        && Trees.beneath(body.block().root()).stream()
            .noneMatch(
                relation -> {
                  TableReference reference = Redirects.referenceOf(relation);
                  return reference != null && later.contains(reference.written().lowerTable());
                });
  }

  /** The values of the subquery that the grouping keys read. */
  private static List<Expr> keysRead(
      Relation.Aggregate aggregate, Block.Input input, Relation.Project project) {
    return aggregate.keys().stream()
        .flatMap(key -> Exprs.columns(key.value()).stream())
        .distinct()
        .filter(input.columns()::contains)
        .map(column -> project.outputs().get(input.columns().indexOf(column)).value())
        .toList();
  }

  /** Whether each reads some column, none that another reads, and no subquery. */
  private static boolean areDifferentColumns(List<Expr> values) {
    Set<Column> seen = new HashSet<>();
    return values.stream().noneMatch(Exprs::hasSubquery)
        && values.stream()
            .map(Exprs::columns)
            .allMatch(read -> !read.isEmpty() && read.stream().allMatch(seen::add));
  }

  /** A bare number would be a position in GROUP BY, and a string or parameter has no type yet. */
  private static boolean isBareConstant(Expr value) {
    return value instanceof Expr.Literal
        || value instanceof Expr.Parameter
        || (value instanceof Expr.Call sign
            && sign.is(Builtin.MINUS)
            && sign.arguments().size() == 1
            && isBareConstant(sign.arguments().get(0)));
  }

  private static Patch merge(
      BlockShape shape, Block.Input input, BlockShape body, RuleContext context) {
    Relation.Project project = Objects.requireNonNull(body.block().project());
    // Read twice, RANDOM() AS r would be drawn twice. A filter on it would draw for each joined
    // row.
    context.require(
        context.facts().determinism().isMovable(body.block().rows())
            && project.outputs().stream()
                .allMatch(output -> context.facts().determinism().isRepeatable(output.value())),
        "the subquery calls a function that is volatile, or that we do not know");
    // Its author may rely on its filters running before those of the reader.
    if (input.relation() instanceof Relation.Use use && use.definition().isKeptFor(1)) {
      throw new Refusal("the CTE is MATERIALIZED");
    }
    SqlWriter sql = context.sql();
    ExprWriter inside = sql.expressions(body).qualified();
    Set<String> taken = new HashSet<>();
    shape.inputs().stream()
        .filter(other -> other != input)
        .forEach(other -> taken.add(String.valueOf(other.name()).toLowerCase(Locale.ROOT)));
    if (body.inputs().stream()
        .anyMatch(
            own -> own.name() == null || taken.contains(own.name().toLowerCase(Locale.ROOT)))) {
      throw new Refusal("the two blocks use one name for two tables");
    }
    Relation.Aggregate aggregate = shape.block().aggregate();
    // ROLLUP (x, y) would have one key if both were a.k, and would not blank a key that is a
    // constant.
    context.require(
        aggregate == null
            || aggregate.sets().isEmpty()
            || areDifferentColumns(keysRead(aggregate, input, project)),
        "its grouping sets need the subquery's columns to stay apart");
    BlockEdit edit = sql.edit(shape).absorb(input, body, inside);
    Set<Column> read =
        shape.columnsNeeded(Set.of(input), List.of(), shape.expressionsAbove(column -> true));
    for (int i = 0; i < input.columns().size(); i++) {
      Column column = input.columns().get(i);
      Expr value = project.outputs().get(i).value();
      if (read.contains(column)) {
        context.require(
            !SubqueryBorder.changes(value),
            "a row, an array of mixed types or a COLLATE means something else outside its subquery");
        edit.expressions()
            .rename(
                column,
                isBareConstant(value)
                    ? sql.cast(inside.write(value), column.type())
                    : inside.operand(value));
        // Merged, a filter of the outer block may be tested before the inner filter that guards it.
        if (shape.terms().stream().anyMatch(term -> Exprs.columns(term.expr()).contains(column))) {
          context.requireCannotFail(value);
        }
      }
    }
    return input.relation() instanceof Relation.Use use
            && context.facts().blocks().uses(use.definition()).size() == 1
        ? edit.patch().and(sql.withClauses().remove(use.definition()))
        : edit.patch();
  }
}
