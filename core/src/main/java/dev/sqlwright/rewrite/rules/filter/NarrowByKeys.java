package dev.sqlwright.rewrite.rules.filter;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.Blocks;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.SqlWriter;
import dev.sqlwright.text.Span;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class NarrowByKeys implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "narrow-by-keys",
          "Computes a grouped or numbered subquery only for the keys that its readers ask for.",
          """
      The engine groups or sorts the whole table, and a join or an IN then throws most of the result away. The rule adds \
      `key IN (SELECT ...)` of the small side inside the subquery; a CTE with several readers gets the keys of all. \
      It drops whole groups and whole window partitions, so the others keep their values.""");

  /** Each reader's tables are read once more. */
  private static final int MOST_READERS = 4;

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
    Blocks blocks = context.facts().blocks();
    for (Block.Input input : shape.inputs()) {
      if (input.columns().stream().anyMatch(Column::isRest)) {
        continue;
      }
      if (input.relation() instanceof Relation.Derived derived) {
        proposeFor(
            blocks.shape(derived.query()),
            RuleWording.name(input),
            input.span(),
            at ->
                Collections.singletonList(
                    WantedKeys.ofJoin(shape, input, input.columns().get(at), other -> true)),
            null,
            context);
      } else if (input.relation() instanceof Relation.Use use && isFirstUseOfCte(use, blocks)) {
        Definition cte = use.definition();
        proposeFor(
            blocks.shape(cte.body()),
            cte.name(),
            input.span(),
            at -> blocks.uses(cte).stream().map(reader -> wantedBy(reader, at, context)).toList(),
            cte,
            context);
      }
    }
    for (BlockShape.Term term : shape.terms()) {
      if (term.expr() instanceof Expr.Subquery test && test.query().columns().size() == 1) {
        proposeFor(
            blocks.shape(test.query()),
            "The list",
            test.span(),
            at ->
                Collections.singletonList(
                    WantedKeys.ofTest(shape, term, other -> other != test.query().root())),
            null,
            context);
      }
    }
  }

  private static boolean isFirstUseOfCte(Relation.Use use, Blocks blocks) {
    Definition definition = use.definition();
    List<Relation.Use> uses = blocks.uses(definition);
    return definition.view() == null
        && !definition.recursive()
        && uses.size() <= MOST_READERS
        && uses.get(0) == use;
  }

  /**
   * @param wanted for the position of an output, the keys of each reader; null for one that wants
   *     all
   * @param cte the CTE whose body it is, if any
   */
  private static void proposeFor(
      @Nullable BlockShape body,
      String name,
      Span span,
      IntFunction<List<@Nullable WantedKeys>> wanted,
      @Nullable Definition cte,
      RuleContext context) {
    Relation.Project project = body == null ? null : body.block().project();
    if (body == null
        || project == null
        || body.block().isSelectProjectJoin()
        || !context.isEditable(body.block().root(), body.block().span())) {
      return;
    }
    int given = project.list().items().stream().mapToInt(item -> item.columns().size()).sum();
    for (int at = 0; at < given; at++) {
      List<@Nullable WantedKeys> each = wanted.apply(at);
      List<WantedKeys> lists = each.stream().filter(Objects::nonNull).toList();
      Expr source =
          lists.size() < each.size()
              ? null
              : OutputFilter.source(body, project.outputs().get(at).column(), context);
      if (source != null && lists.stream().noneMatch(list -> list.areAllOf(body))) {
        context.attempt(
            span,
            name
                + " is computed only for the keys of "
                + RuleWording.names(lists.get(0).inputs())
                + (lists.size() > 1 ? " and of its other readers." : " that it is matched with."),
            () -> narrow(body, source, lists, cte, context));
      }
    }
  }

  private static Patch narrow(
      BlockShape body,
      Expr source,
      List<WantedKeys> lists,
      @Nullable Definition cte,
      RuleContext context) {
    SqlWriter sql = context.sql();
    String keys =
        lists.stream()
            .map(list -> list.select(context))
            .distinct()
            .collect(Collectors.joining("\nUNION ALL\n"));
    Patch patch = OutputFilter.keepListed(body, source, sql.parenthesized(keys), sql);
    return cte == null
        ? patch
        : sql.withClauses()
            .patchToRead(cte, patch, lists.stream().flatMap(list -> list.uses().stream()).toList());
  }

  /** The reader joins the CTE, or is itself the list of an IN. */
  private static @Nullable WantedKeys wantedBy(Relation.Use use, int at, RuleContext context) {
    Blocks blocks = context.facts().blocks();
    Block block = blocks.reading(use);
    BlockShape reader = block == null ? null : blocks.shape(block);
    if (reader == null) {
      return null;
    }
    Column column = use.columns().get(at);
    Predicate<Relation> independent = relation -> !reads(relation, use.definition());
    Relation.Project list = reader.block().project();
    if (list == null || reader.inputs().size() > 1) {
      return WantedKeys.ofJoin(
          reader, Objects.requireNonNull(reader.owner(column)), column, independent);
    }
    if (!context.allows(
        reader.block().isSelectProjectJoin()
            && !list.outputs().isEmpty()
            && Exprs.asColumn(list.outputs().get(0).value()) == column,
        "the list is more than the values of that column")) {
      return null;
    }
    for (Block outer : context.facts().statement().blocks()) {
      BlockShape shape = blocks.shape(outer);
      for (BlockShape.Term term : shape == null ? List.<BlockShape.Term>of() : shape.terms()) {
        if (shape != null
            && term.expr() instanceof Expr.Subquery test
            && blocks.shape(test.query()) == reader) {
          return WantedKeys.ofTest(shape, term, independent);
        }
      }
    }
    return null;
  }

  /** Directly, or through other CTEs. */
  private static boolean reads(Relation root, Definition wanted) {
    return Trees.only(Relation.Use.class, Trees.throughDefinitions(root)).stream()
        .anyMatch(use -> use.definition() == wanted);
  }
}
