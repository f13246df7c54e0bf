package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A rule answers for the expressions that it moves. These are the ways in which any rule can take a
 * guard from one that it leaves in place.
 */
final class FailureCheck {
  private FailureCheck() {}

  static void checkPatch(Facts facts, Patch patch) {
    checkJoins(facts, patch);
    boolean changesRows =
        facts.statement().blocks().stream().anyMatch(block -> block.kind() != Block.Kind.SELECT);
    if (changesRows
        && !facts.dialect().has(Capability.DISTRIBUTION_KEYS)
        && Exprs.subqueries(facts.expressions()).stream()
            .flatMap(subquery -> Trees.beneath(subquery.query().root()).stream())
            .anyMatch(input -> hasUnreadFallibleColumn(input, facts))) {
      throw new Refusal(
          "joined to a write, a subquery would compute an unread column that can fail");
    }
  }

  /** An UPDATE or a DELETE keeps the whole row of each joined subquery that it cannot merge. */
  private static boolean hasUnreadFallibleColumn(Relation input, Facts facts) {
    Query query =
        input instanceof Relation.Derived derived
            ? derived.query()
            : input instanceof Relation.Use use ? use.definition().body() : null;
    if (query == null) {
      return false;
    }
    BlockShape shape = facts.blocks().shape(query);
    return (shape == null || !shape.block().isSelectProjectJoin())
        && !query.columns().stream().allMatch(facts.requiredColumns()::isRequired)
        && facts.fallibleColumns().anywhereIn(query.root());
  }

  /** Among three tables, the order of the joins decides which rows a join's condition meets. */
  private static void checkJoins(Facts facts, Patch patch) {
    for (Block block : facts.statement().blocks()) {
      BlockShape shape = block.inputs().size() > 2 ? facts.blocks().shape(block) : null;
      if (shape != null
          && shape.terms().stream()
              .filter(term -> term.inputs().size() > 1)
              .map(BlockShape.Term::expr)
              .filter(
                  term ->
                      patch.edits().stream().anyMatch(edit -> edit.span().contains(term.span())))
              .anyMatch(facts.fallibleColumns()::failsUnguarded)) {
        throw new Refusal("a join's condition can fail, and the other joins may be what spares it");
      }
    }
  }

  static void check(Facts old, Facts facts) {
    int conditions = facts.fallibleColumns().countConditions(facts.relations());
    Map<String, List<Definition>> byName =
        facts.statement().definitions().stream().collect(Collectors.groupingBy(Definition::name));
    for (Definition before : old.statement().definitions()) {
      for (Definition after : byName.getOrDefault(before.name(), List.of())) {
        if (old.blocks().isKept(before) == facts.blocks().isKept(after)) {
          continue;
        }
        // Redshift too may compute a CTE once when it has several readers, but does not promise to.
        if (facts.blocks().isKept(after) && reliesOnMerging(before, old)) {
          throw new Refusal(
              "with a second reader a CTE may be computed whole, and reach an error that the original avoids");
        } else if (old.blocks().isKept(before)
            && conditions > 0
            && !old.dialect().has(Capability.DISTRIBUTION_KEYS)) {
          throw new Refusal(
              "with one reader a CTE is merged, and a condition that can fail could come before its filters");
        }
      }
    }
    if (conditions > 1
        && conditions > old.fallibleColumns().countConditions(old.relations())
        && filtersFallibleInput(old)) {
      throw new Refusal("a copy of a condition that can fail would lack the filters around it");
    }
  }

  /**
   * Merged into its reader, a CTE skips the columns and rows that the reader does not want, and its
   * constants filter the tables that it is joined to.
   */
  private static boolean reliesOnMerging(Definition cte, Facts facts) {
    return (facts.fallibleColumns().anywhereIn(cte.body().root()) && !isComputedWhole(cte, facts))
        || (hasConstant(cte, facts)
            && facts.fallibleColumns().countConditions(facts.relations()) > 0);
  }

  private static boolean isComputedWhole(Definition cte, Facts facts) {
    List<Expr.Subquery> subqueries =
        facts.relations().stream()
            .flatMap(relation -> Exprs.subqueries(Trees.expressions(relation)).stream())
            .toList();
    return Trees.readsAllRowsFirst(cte.body().root())
        && cte.body().columns().stream().allMatch(facts.requiredColumns()::isRequired)
        && facts.blocks().uses(cte).stream()
            .allMatch(
                use ->
                    facts.restrictions().of(use).isEmpty()
                        && subqueries.stream().noneMatch(s -> s.span().contains(use.span())));
  }

  private static boolean hasConstant(Definition cte, Facts facts) {
    return cte.body().columns().stream()
        .map(facts.origins()::definition)
        .anyMatch(value -> value != null && Failures.isConstant(value));
  }

  /** Whether some block filters or joins a subquery, CTE or view whose conditions can fail. */
  private static boolean filtersFallibleInput(Facts facts) {
    return facts.statement().blocks().stream()
        .filter(block -> block.where() != null || block.inputs().size() > 1)
        .flatMap(block -> block.inputs().stream())
        .map(Block.Input::relation)
        .anyMatch(input -> !facts.fallibleColumns().inside(input, column -> false).isEmpty());
  }
}
