package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.facts.Origins;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

  private final IdentityHashMap<Relation, ComputedStage.Candidate> byRoot = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, List<Relation.Scan>> scans = new IdentityHashMap<>();
  final List<ComputedStage.Candidate> all = new ArrayList<>();

  Candidates(Subject subject) {
    this.subject = subject;
    shadowing = hasShadowing(subject);
    for (Definition definition : subject.facts.statement().definitions()) {
      Traits found = traitsOf(definition.body().root());
      traits.put(definition, found);
      SharedQuery.of(subject, definition, found).ifPresent(this::add);
    }
    for (Relation relation : subject.facts.relations()) {
      if (relation instanceof Relation.Derived derived) {
        FilteringQuery.of(subject, derived, this).ifPresent(this::add);
      }
      for (Expr.Subquery subquery : Narrowing.subqueries(Trees.expressions(relation))) {
        GroupedSubquery.of(subject, subquery, this).ifPresent(this::add);
        if (relation instanceof Relation.Filter || relation instanceof Relation.Join) {
          FilteringQuery.of(subject, subquery, this).ifPresent(this::add);
        }
      }
    }
    for (Relation relation : subject.facts.relations()) {
      if (byRoot.containsKey(relation)) {
        all.add(byRoot.get(relation));
      }
    }
  }

  private void add(ComputedStage.Candidate candidate) {
    if (!subject.pruning.repeated.hold(candidate.span())) {
      byRoot.put(candidate.root(), candidate);
    }
  }

  ComputedStage.@Nullable Candidate at(Relation root) {
    return byRoot.get(root);
  }

  /** The scans that a part of the query reads, through CTEs and views too. */
  List<Relation.Scan> scansBeneath(Relation root) {
    return scans.computeIfAbsent(root, this::findScans);
  }

  private List<Relation.Scan> findScans(Relation root) {
    List<Relation.Scan> found = new ArrayList<>();
    Set<Definition> entered = Trees.identitySet();
    Deque<Relation> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      for (Relation relation : Trees.beneath(waiting.remove())) {
        if (relation instanceof Relation.Scan scan && subject.pruning.isEvaluated(scan)) {
          found.add(scan);
        } else if (relation instanceof Relation.Use use && entered.add(use.definition())) {
          waiting.add(use.definition().body().root());
        }
      }
    }
    return found;
  }

  /** Whether a temp table can have these columns, under their names. */
  static boolean fitATable(Subject subject, List<Column> columns) {
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (column.isRest()
          || !names.add(column.name().toLowerCase(Locale.ROOT))
          || (subject.hasKeys()
              && subject.pruning.isNeeded(column)
              && isUntyped(subject, column))) {
        return false;
      }
    }
    return true;
  }

  /** Redshift stores a bare string or NULL with the type "unknown", which later steps reject. */
  private static boolean isUntyped(Subject subject, Column column) {
    Boolean untyped = subject.untyped.get(column);
    if (untyped == null) {
      untyped = copiesBareConstant(subject, column);
      subject.untyped.put(column, untyped);
    }
    return untyped;
  }

  private static boolean copiesBareConstant(Subject subject, Column column) {
    Origins origins = subject.facts.origins();
    Expr value =
        origins.producer(column) instanceof Relation.Use
            ? origins.inputs(column).get(0)
            : origins.definition(column);
    if (value instanceof Expr.ColumnRef ref) {
      return isUntyped(subject, ref.column());
    }
    Expr constant =
        value instanceof Expr.Cast cast && cast.type().isText() && cast.type().size() == 0
            ? cast.value()
            : value;
    return constant instanceof Expr.Literal literal
        && (literal.kind() == Expr.Literal.Kind.NULL || literal.kind() == Expr.Literal.Kind.STRING);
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
