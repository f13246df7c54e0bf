package dev.sqlwright.decompose;

import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Finds the parts of a query that can become stages of their own, in the order that they run. */
final class Candidates {
  /**
   * What a part of the query does, with all the CTEs and views that it reads.
   *
   * @param movable it gives the same rows in a statement of its own
   * @param infallible it cannot fail, whatever rows it sees
   * @param heavy it does more than filter and project
   * @param picksRows ties decide which rows it returns, so two runs may differ
   */
  record Traits(
      boolean movable, boolean infallible, boolean large, boolean heavy, boolean picksRows) {}

  private final Subject subject;
  private final IdentityHashMap<Definition, Traits> traits = new IdentityHashMap<>();
  private final boolean shadowing;

  private Candidates(Subject subject) {
    this.subject = subject;
    shadowing = hasShadowing(subject);
  }

  static List<ComputedStage.Candidate> find(Subject subject) {
    Candidates finder = new Candidates(subject);
    IdentityHashMap<Relation, ComputedStage.Candidate> byRoot = new IdentityHashMap<>();
    for (Definition definition : subject.facts.statement().definitions()) {
      Traits found = finder.traitsOf(definition.body().root());
      finder.traits.put(definition, found);
      SharedQuery.of(subject, definition, found).ifPresent(c -> byRoot.put(c.root(), c));
    }
    List<ComputedStage.Candidate> candidates = new ArrayList<>();
    for (Relation relation : subject.facts.relations()) {
      for (Expr expr : Trees.expressions(relation)) {
        Exprs.walk(
            expr,
            node -> {
              if (node instanceof Expr.Subquery subquery) {
                GroupedSubquery.of(subject, subquery, finder)
                    .ifPresent(c -> byRoot.put(c.root(), c));
              }
            });
      }
    }
    for (Relation relation : subject.facts.relations()) {
      if (byRoot.containsKey(relation)) {
        candidates.add(byRoot.get(relation));
      }
    }
    return candidates;
  }

  Traits traitsOf(Relation root) {
    List<Relation> relations = Trees.beneath(root);
    boolean movable = subject.copying.isRepeatable(relations);
    boolean infallible = subject.copying.isSafe(relations);
    boolean large = false;
    boolean heavy = false;
    boolean picksRows = false;
    for (Relation relation : relations) {
      if (relation instanceof Relation.Use use) {
        Definition definition = use.definition();
        Traits used = Objects.requireNonNull(traits.get(definition));
        boolean shared = subject.uses(definition).size() > 1;
        movable &=
            used.movable()
                && !definition.correlated()
                && !shadowing
                && !(shared && used.picksRows());
        infallible &= used.infallible();
        large |= used.large();
        heavy |= used.heavy() && !shared;
        picksRows |= used.picksRows();
      } else if (relation instanceof Relation.Scan scan) {
        movable &= scan.reference().plain();
        large |= subject.mayBeLarge(scan);
      } else {
        heavy |=
            !(relation instanceof Relation.Filter
                || relation instanceof Relation.Project
                || relation instanceof Relation.Derived
                || relation instanceof Relation.Values);
        picksRows |= picksRows(relation);
      }
    }
    return new Traits(movable, infallible, large, heavy, picksRows);
  }

  private static boolean picksRows(Relation relation) {
    return relation instanceof Relation.Limit
        || (relation instanceof Relation.Distinct distinct && !distinct.on().isEmpty())
        || (relation instanceof Relation.Window window
            && window.calls().stream().anyMatch(call -> call.function().equals("row_number")));
  }

  /** A stage repeats the CTEs that it reads in one list, where names from two levels could meet. */
  private static boolean hasShadowing(Subject subject) {
    Set<String> names = new HashSet<>();
    Set<Span> clauses = new HashSet<>();
    boolean repeated = false;
    for (Definition definition : subject.facts.statement().definitions()) {
      if (definition.clause() != null) {
        clauses.add(definition.clause());
        repeated |= !names.add(definition.name().toLowerCase(Locale.ROOT));
      }
    }
    for (Relation.Scan scan : subject.scans) {
      TableName written = scan.reference().written();
      repeated |=
          written.schema() == null && names.contains(written.table().toLowerCase(Locale.ROOT));
    }
    return repeated && clauses.size() > 1;
  }
}
