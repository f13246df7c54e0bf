package dev.sqlwright.facts.block;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The blocks of a statement, found by their operators, and the shape of each. */
public final class Blocks {
  private final IdentityHashMap<Relation, Block> byRoot = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, Block> byInput = new IdentityHashMap<>();
  private final IdentityHashMap<Definition, List<Relation.Use>> uses = new IdentityHashMap<>();
  private final IdentityHashMap<Block, Optional<BlockShape>> shapes = new IdentityHashMap<>();

  private final List<Relation> relations;
  private @Nullable List<Span> subqueries;

  public Blocks(BoundStatement statement, List<Relation> relations) {
    this.relations = relations;
    for (Block block : statement.blocks()) {
      byRoot.put(block.root(), block);
      for (Block.Input input : block.inputs()) {
        byInput.put(input.relation(), block);
      }
    }
    for (Relation.Use use : Trees.only(Relation.Use.class, relations)) {
      uses.computeIfAbsent(use.definition(), unused -> new ArrayList<>()).add(use);
    }
  }

  /** Null when the block has no {@link BlockShape}. */
  public @Nullable BlockShape shape(Block block) {
    Optional<BlockShape> shape = shapes.get(block);
    if (shape == null) {
      shape = Optional.ofNullable(mayBeCorrelatedUnseen(block) ? null : BlockShape.of(block));
      shapes.put(block, shape);
    }
    return shape.orElse(null);
  }

  /** Whether a name that is not proved, inside one of its inputs, could be an enclosing query's. */
  private boolean mayBeCorrelatedUnseen(Block block) {
    for (Block.Input input : block.inputs()) {
      if (input.relation() instanceof Relation.Derived derived
          && subqueries().stream().anyMatch(subquery -> subquery.contains(block.span()))
          && BlockShape.hasGuessedName(derived.query())) {
        return true;
      }
    }
    return false;
  }

  /** Those that can read the columns of the query around them. */
  private List<Span> subqueries() {
    if (subqueries == null) {
      subqueries = new ArrayList<>();
      for (Relation relation : relations) {
        if (relation instanceof Relation.Derived derived && derived.lateral()) {
          subqueries.add(derived.span());
        }
        for (Expr.Subquery subquery : Exprs.subqueries(Trees.expressions(relation))) {
          subqueries.add(subquery.span());
        }
      }
    }
    return subqueries;
  }

  /** Null unless the query is one SELECT that has a shape, with no WITH of its own. */
  public @Nullable BlockShape shape(Query query) {
    Block block = byRoot.get(query.root());
    return block == null || !block.span().equals(query.span()) ? null : shape(block);
  }

  /** The body of a derived table, or of a CTE that nothing else reads. */
  public @Nullable BlockShape ownBody(Block.Input input) {
    if (input.relation() instanceof Relation.Derived derived) {
      return shape(derived.query());
    }
    return input.relation() instanceof Relation.Use use
            && use.definition().view() == null
            && !use.definition().recursive()
            && uses(use.definition()).size() == 1
        ? shape(use.definition().body())
        : null;
  }

  /** The block in whose FROM the scan, use or derived table stands. */
  public @Nullable Block reading(Relation input) {
    return byInput.get(input);
  }

  /** Whether PostgreSQL computes it once and keeps its rows. */
  public boolean isKept(Definition definition) {
    return definition.isKeptFor(uses(definition).size());
  }

  public List<Relation.Use> uses(Definition definition) {
    return uses.getOrDefault(definition, List.of());
  }
}
