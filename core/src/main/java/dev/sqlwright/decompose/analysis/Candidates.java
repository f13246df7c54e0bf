package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a query that can become stages of their own, in the order that they run. */
public final class Candidates {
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

  private final Analysis analysis;
  private final Set<Column> testedFallibly;
  private final IdentityHashMap<Definition, Traits> traits = new IdentityHashMap<>();
  private final boolean shadowing;

  private final IdentityHashMap<Relation, Candidate> byRoot = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, List<Relation.Scan>> scans = new IdentityHashMap<>();
  private final List<Candidate> all = new ArrayList<>();
  private final StorableColumns storable;

  Candidates(Analysis analysis) {
    this.analysis = analysis;
    testedFallibly =
        analysis.facts().fallibleColumns().readByConditions(analysis.facts().relations());
    storable = new StorableColumns(analysis);
    shadowing = hasShadowing(analysis);
    for (Definition definition : analysis.facts().statement().definitions()) {
      traits.put(definition, traitsOf(definition.body().root()));
      SharedQuery.of(analysis, definition, this).ifPresent(this::add);
    }
    for (Relation relation : analysis.facts().relations()) {
      if (!analysis.inputs().isOwn(relation.span())) {
        continue;
      } else if (relation instanceof Relation.Derived derived) {
        InnerQuery.of(analysis, derived, this).ifPresent(this::add);
      }
      for (Expr.Subquery subquery : Exprs.subqueries(Trees.expressions(relation))) {

        if (relation instanceof Relation.Filter || relation instanceof Relation.Join) {
          InnerQuery.of(analysis, subquery, this).ifPresent(this::add);
        }
      }
    }
    for (Relation relation : analysis.facts().relations()) {
      if (byRoot.containsKey(relation)) {
        all.add(byRoot.get(relation));
      }
    }
  }

  /**
   * Pushed into a subquery, a reader's terms are tested in another order than on a table, and one
   * may be the guard of another.
   */
  private boolean ordersFallibleTerms(Candidate candidate) {
    return !(candidate instanceof SharedQuery shared
            && analysis.facts().blocks().isKept(shared.definition()))
        && candidate.query().columns().stream().anyMatch(testedFallibly::contains);
  }

  private void add(Candidate candidate) {
    if (!ordersFallibleTerms(candidate)
        && analysis.inputs().isOwn(candidate.span())
        && !analysis.pruning().repeated().hold(candidate.span())) {
      byRoot.put(candidate.root(), candidate);
    }
  }

  public List<Candidate> all() {
    return all;
  }

  public @Nullable Candidate at(Relation root) {
    return byRoot.get(root);
  }

  /** The scans that a part of the query reads, through CTEs and views too. */
  public List<Relation.Scan> scansBeneath(Relation root) {
    return scans.computeIfAbsent(root, this::findScans);
  }

  private List<Relation.Scan> findScans(Relation root) {
    return Trees.only(Relation.Scan.class, Trees.throughDefinitions(root)).stream()
        .filter(analysis.pruning()::isEvaluated)
        .toList();
  }

  StorableColumns storable() {
    return storable;
  }

  Traits traitsOf(Definition definition) {
    return Objects.requireNonNull(traits.get(definition));
  }

  Traits traitsOf(Relation root) {
    List<Relation> relations = Trees.beneath(root);
    boolean movable = analysis.safety().isRepeatable(relations);
    boolean infallible = analysis.safety().isSafe(relations);
    boolean large = false;
    boolean heavy = false;
    boolean picksRows = false;
    for (Relation relation : relations) {
      if (relation instanceof Relation.Use use) {
        Definition definition = use.definition();
        Traits used = traitsOf(definition);
        boolean shared = analysis.inputs().uses(definition).size() > 1;
        movable &=
            used.movable()
                && !definition.correlated()
                && !shadowing
                && !readsAhead(use)
                && !(shared && (used.picksRows() || isKeptAndDecidedByTies(definition)));
        infallible &= used.infallible();
        large |= used.large();
        heavy |= used.heavy() && !shared;
        picksRows |= used.picksRows();
      } else if (relation instanceof Relation.Scan scan) {
        movable &= scan.reference().plain();
        large |= analysis.sizes().mayBeLarge(scan);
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

  /**
   * Only WITH RECURSIVE lets a CTE read a later one, and a stage repeats them under a plain WITH.
   */
  private static boolean readsAhead(Relation.Use use) {
    return use.definition().view() == null && use.definition().span().start() > use.span().start();
  }

  /**
   * PostgreSQL gives all its uses the same rows. A copy in a stage may break its ties otherwise.
   */
  private boolean isKeptAndDecidedByTies(Definition definition) {
    return !analysis.hasKeys()
        && analysis.views().viewOf(definition) == null
        && definition.isKeptFor(analysis.inputs().uses(definition).size())
        && !analysis.facts().determinism().isRepeatable(definition.body().root());
  }

  private static boolean picksRows(Relation relation) {
    return relation instanceof Relation.Limit
        || (relation instanceof Relation.Distinct distinct && !distinct.on().isEmpty())
        || (relation instanceof Relation.Window window
            && window.calls().stream().anyMatch(call -> call.is(Builtin.ROW_NUMBER)));
  }

  /** A stage repeats the CTEs that it reads in one list, where names from two levels could meet. */
  private static boolean hasShadowing(Analysis analysis) {
    Set<String> names = new HashSet<>();
    Set<Span> clauses = new HashSet<>();
    boolean repeated = false;
    for (Definition definition : analysis.facts().statement().definitions()) {
      if (definition.clause() != null && analysis.inputs().isOwn(definition.span())) {
        clauses.add(definition.clause());
        repeated |= !names.add(definition.name().toLowerCase(Locale.ROOT));
      }
    }
    for (Relation.Scan scan : analysis.inputs().scans()) {
      TableName written = scan.reference().written();
      repeated |=
          written.schema() == null && names.contains(written.table().toLowerCase(Locale.ROOT));
    }
    return repeated && clauses.size() > 1;
  }
}
