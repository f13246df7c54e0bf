package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.condition.Equalities;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.relation.Origins;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds where narrowing a table could hand an expression that can fail a row that the original
 * never has. With fewer orders, {@code 100 / COUNT(o.id)} over a LEFT JOIN meets a count of 0. A
 * later filter would drop that row, but the engine may divide first.
 */
final class SpuriousRows {
  /**
   * A part of the query whose rows reach such an expression.
   *
   * @param filters the written conditions that its rows meet first
   * @param atRisk the operators in it that must not lose rows for the sake of any other condition,
   *     each with the columns whose tests drop only whole groups, and so do no harm
   */
  record Input(Relation root, List<Expr> filters, IdentityHashMap<Relation, Set<Column>> atRisk) {
    Input(Relation root, List<Expr> filters) {
      this(root, filters, new IdentityHashMap<>());
    }
  }

  private final Origins origins;
  private final Set<Column> padded = new HashSet<>();
  private final Set<Relation> correlated = Trees.identitySet();
  private final Map<Column, Boolean> changing = new HashMap<>();

  private SpuriousRows(Facts facts) {
    origins = facts.origins();
    for (Relation relation : facts.relations()) {
      optionalInputs(relation).forEach(input -> padded.addAll(input.columns()));
      correlatedQueries(relation).forEach(root -> correlated.addAll(Trees.beneath(root)));
      if (!padded.isEmpty() && !(relation instanceof Relation.Join)) {
        relation.columns().stream().filter(this::readsPadded).forEach(padded::add);
      }
    }
  }

  /**
   * @param unrestricted the operators to which no condition was carried
   */
  static List<Input> inputs(Facts facts, Set<Relation> unrestricted) {
    List<Input> found = new ArrayList<>();
    IdentityHashMap<Relation, List<Expr>> failing = FailingOperands.of(facts.relations());
    SpuriousRows finder = null;
    for (Relation reader : facts.relations()) {
      List<Expr> operands = failing.getOrDefault(reader, List.of());
      if (operands.isEmpty()) {
        continue;
      }
      finder = finder == null ? new SpuriousRows(facts) : finder;
      if (isCondition(reader)) {
        finder.addOfCondition(reader, operands, found);
      } else if (!unrestricted.contains(reader) || finder.correlated.contains(reader)) {
        finder.add(new Input(reader, List.of()), operands, found);
      }
    }
    return found;
  }

  /** An engine may test a term on the inputs that it reads, before it joins them to the others. */
  private void addOfCondition(Relation reader, List<Expr> operands, List<Input> found) {
    Set<Column> read = new HashSet<>();
    operands.forEach(operand -> Exprs.addColumns(operand, read));
    boolean changes = operands.stream().anyMatch(this::mayChange);
    for (Deque<Relation> next = new ArrayDeque<>(reader.inputs()); !next.isEmpty(); ) {
      Relation input = next.pop();
      if (input instanceof Relation.Join join) {
        next.addAll(join.inputs());
        for (Relation optional : optionalInputs(join)) {
          if (changes && !Collections.disjoint(read, optional.columns())) {
            found.add(whole(optional, Trees.expressions(join)));
          }
        }
      } else if (!Collections.disjoint(read, input.columns())) {
        add(new Input(input, Trees.expressions(reader)), operands, found);
      }
    }
    for (Expr.Subquery subquery : Exprs.subqueries(operands)) {
      if (!subquery.outerColumns().isEmpty()) {
        found.add(whole(subquery.query().root(), List.of()));
      }
    }
  }

  private static Input whole(Relation root, List<Expr> filters) {
    Input input = new Input(root, filters);
    keepWhole(root, input);
    return input;
  }

  private void add(Input input, List<Expr> operands, List<Input> found) {
    List<Relation> steps = Trees.throughDefinitions(input.root());
    if (operands.stream().anyMatch(this::mayChange)
        || steps.stream().anyMatch(this::mayAdmitMoreRows)) {
      steps.forEach(step -> findRisks(step, input));
      if (!input.atRisk().isEmpty()) {
        found.add(input);
      }
    }
  }

  private void findRisks(Relation step, Input exposed) {
    optionalInputs(step).forEach(input -> keepWhole(input, exposed));
    correlatedQueries(step).forEach(root -> keepWhole(root, exposed));
    if (step instanceof Relation.Aggregate aggregate) {
      if (aggregate.keys().isEmpty() || !aggregate.sets().isEmpty()) {
        keepWhole(aggregate.input(), exposed);
      } else {
        keepGroupsWhole(
            aggregate.input(),
            aggregate.keys().stream().map(Relation.Computed::value).toList(),
            exposed);
      }
    } else if (step instanceof Relation.Window window) {
      window.calls().forEach(call -> keepGroupsWhole(window.input(), call.partitionBy(), exposed));
    }
  }

  private static void keepWhole(Relation root, Input exposed) {
    Trees.throughDefinitions(root).forEach(step -> exposed.atRisk().put(step, Set.of()));
  }

  private void keepGroupsWhole(Relation input, List<Expr> keys, Input exposed) {
    List<Relation> steps = Trees.throughDefinitions(input);
    Set<Column> harmless = keyColumns(keys, steps);
    for (Relation step : steps) {
      Set<Column> earlier = exposed.atRisk().putIfAbsent(step, harmless);
      if (earlier != null) {
        exposed
            .atRisk()
            .put(step, earlier.stream().filter(harmless::contains).collect(Collectors.toSet()));
      }
    }
    // One branch may be narrowed while another keeps its part of the group.
    Trees.only(Relation.SetOperation.class, steps).forEach(union -> keepWhole(union, exposed));
  }

  /** The columns that the keys are computed from, and those that equal them. */
  private Set<Column> keyColumns(List<Expr> keys, List<Relation> steps) {
    Equalities equalities =
        new Equalities(steps.stream().flatMap(step -> terms(step).stream()).toList());
    Set<Column> found = new HashSet<>();
    for (Deque<Expr> next = new ArrayDeque<>(keys); !next.isEmpty(); ) {
      for (Column column : Exprs.columns(next.pop())) {
        for (Column equal : equalities.likelyEqual(column)) {
          if (found.add(equal)) {
            next.addAll(origins.inputs(equal));
          }
        }
      }
    }
    return found;
  }

  /** Whether fewer rows in some table can let more rows through, as with NOT EXISTS. */
  private boolean mayAdmitMoreRows(Relation step) {
    return (!(step instanceof Relation.Join) && !optionalInputs(step).isEmpty())
        || terms(step).stream().anyMatch(term -> !isMatch(term) && mayChange(term));
  }

  /** Whether fewer rows in some table can give it another value, apart from NULL. */
  private boolean mayChange(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return mayChange(ref.column());
    }
    return (expr instanceof Expr.Subquery subquery && !subquery.outerColumns().isEmpty())
        || (!Collections.disjoint(padded, Exprs.columns(expr))
            && !NullRejection.isNullWith(expr, padded::contains))
        || Exprs.children(expr).stream().anyMatch(this::mayChange);
  }

  private boolean mayChange(Column column) {
    Boolean known = changing.get(column);
    if (known == null) {
      // A recursive CTE leads back here.
      changing.put(column, false);
      Relation producer = origins.producer(column);
      known =
          producer instanceof Relation.Window
              || (producer instanceof Relation.Aggregate && origins.definition(column) == null)
              || origins.inputs(column).stream().anyMatch(this::mayChange);
      changing.put(column, known);
    }
    return known;
  }

  private boolean readsPadded(Column column) {
    return origins.inputs(column).stream()
        .anyMatch(input -> !Collections.disjoint(padded, Exprs.columns(input)));
  }

  /** The inputs whose missing rows can add rows to the result. */
  private static List<Relation> optionalInputs(Relation step) {
    List<Relation> inputs = step.inputs();
    if (step instanceof Relation.Join join) {
      return switch (join.kind()) {
        case INNER, SEMI -> List.of();
        case LEFT, ANTI -> List.of(join.right());
        case RIGHT -> List.of(join.left());
        case FULL -> inputs;
      };
    }
    return step instanceof Relation.SetOperation operation
            && operation.operator() == Relation.SetOperation.Operator.EXCEPT
        ? inputs.subList(1, inputs.size())
        : List.of();
  }

  private static List<Relation> correlatedQueries(Relation step) {
    return step instanceof Relation.Derived lateral && !lateral.outerColumns().isEmpty()
        ? lateral.inputs()
        : Exprs.subqueries(Trees.expressions(step)).stream()
            .filter(subquery -> !subquery.outerColumns().isEmpty())
            .map(subquery -> subquery.query().root())
            .toList();
  }

  private static boolean isMatch(Expr term) {
    return term instanceof Expr.Subquery subquery && Guarantees.isMatch(subquery);
  }

  private static boolean isCondition(Relation step) {
    return step instanceof Relation.Filter || step instanceof Relation.Join;
  }

  private static List<Expr> terms(Relation step) {
    return isCondition(step)
        ? Trees.expressions(step).stream().flatMap(all -> Exprs.conjuncts(all).stream()).toList()
        : List.of();
  }
}
