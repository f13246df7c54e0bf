package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.condition.Equalities;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.expression.Failures;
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
import java.util.function.Predicate;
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

  /** Inputs can nest, so the work is bounded: this many steps, and some for each operator. */
  private static final int FREE_STEPS = 5_000;

  private static final int STEPS_PER_OPERATOR = 20;

  /** PostgreSQL tests the cheapest terms first, and a longer list costs as much as a division. */
  private static final int MOST_CHEAP_ITEMS = 3;

  private final Origins origins;
  private final Set<Column> padded = new HashSet<>();
  private final Set<Relation> correlated = Trees.identitySet();
  private final Map<Column, Boolean> changing = new HashMap<>();
  private final IdentityHashMap<Relation, Boolean> admitting = new IdentityHashMap<>();

  /** The columns whose expressions an engine may inline into a condition. */
  private final Set<Column> tested = new HashSet<>();

  private final List<Input> inputs = new ArrayList<>();
  private final Set<Relation> unexamined = Trees.identitySet();
  private int stepsLeft;

  /**
   * @param unrestricted the operators to which no condition was carried
   */
  SpuriousRows(Facts facts, Set<Relation> unrestricted) {
    origins = facts.origins();
    stepsLeft = FREE_STEPS + STEPS_PER_OPERATOR * facts.relations().size();
    IdentityHashMap<Relation, List<Expr>> failing = FailingOperands.of(facts.relations());
    if (failing.values().stream().allMatch(List::isEmpty)) {
      return;
    }
    facts.relations().forEach(this::survey);
    for (Relation reader : facts.relations()) {
      List<Expr> operands = failing.getOrDefault(reader, List.of());
      if (operands.isEmpty()) {
        continue;
      } else if (isCondition(reader)) {
        addOfCondition(reader, operands);
        addOfInnerConditions(reader, operands);
      } else if (!unrestricted.contains(reader) || correlated.contains(reader)) {
        if (anyMayChange(operands) || admitsMoreBeneath(reader)) {
          add(new Input(reader, List.of()));
        }
      }
      if (reader instanceof Relation.Project project) {
        addOfInnerConditions(reader, inlinedIntoConditions(project, operands));
      }
    }
  }

  List<Input> inputs() {
    return inputs;
  }

  /** The operators that may be at risk, and that the bound on the work kept from a closer look. */
  Set<Relation> unexamined() {
    return unexamined;
  }

  private void survey(Relation relation) {
    optionalInputs(relation).forEach(input -> padded.addAll(input.columns()));
    correlatedQueries(relation).forEach(root -> correlated.addAll(Trees.beneath(root)));
    if (!padded.isEmpty() && !(relation instanceof Relation.Join)) {
      relation.columns().stream().filter(this::readsPadded).forEach(padded::add);
    }
    List<Expr> terms = terms(relation);
    addInlined(terms, column -> true, tested);
    for (Expr.Subquery subquery : Exprs.subqueries(terms)) {
      if (!subquery.operands().isEmpty()) {
        for (Column column : subquery.query().columns()) {
          addInlined(List.of(new Expr.ColumnRef(column, subquery.span())), any -> true, tested);
        }
      }
    }
  }

  /** Adds the columns that are read once the subqueries, CTEs and views beneath are inlined. */
  private void addInlined(List<Expr> values, Predicate<Column> wanted, Set<Column> found) {
    for (Deque<Expr> next = new ArrayDeque<>(values); !next.isEmpty(); ) {
      for (Column column : Exprs.columns(next.pop())) {
        if (wanted.test(column) && found.add(column) && !isSummary(column)) {
          next.addAll(origins.inputs(column));
        }
      }
    }
  }

  private List<Expr> inlinedIntoConditions(Relation.Project project, List<Expr> operands) {
    List<Relation.Computed> outputs =
        project.outputs().stream().filter(output -> tested.contains(output.column())).toList();
    return operands.stream()
        .filter(
            operand ->
                outputs.stream().anyMatch(output -> output.value().span().contains(operand.span())))
        .toList();
  }

  private void addOfCondition(Relation reader, List<Expr> operands) {
    Set<Column> read = new HashSet<>();
    operands.forEach(operand -> Exprs.addColumns(operand, read));
    addOfInputs(reader, read, operands);
    for (Expr.Subquery subquery : Exprs.subqueries(operands)) {
      if (!subquery.outerColumns().isEmpty()) {
        addWhole(subquery.query().root(), List.of());
      }
    }
  }

  /** A condition sinks below the filters and joins of the queries that it reads. */
  private void addOfInnerConditions(Relation reader, List<Expr> operands) {
    List<Expr> changed = operands.stream().filter(this::mayChange).toList();
    if (changed.isEmpty() || isLeftUnexamined(reader)) {
      return;
    }
    Set<Column> read = new HashSet<>();
    addInlined(changed, column -> mayChange(column) || padded.contains(column), read);
    List<Relation> steps = walk(reader);
    Set<Relation> covered = Trees.identitySet();
    steps.stream().filter(SpuriousRows::isCondition).map(Relation::inputs).forEach(covered::addAll);
    for (Relation step : steps) {
      if (step != reader
          && isCondition(step)
          && !(step instanceof Relation.Join && covered.contains(step))) {
        addOfInputs(step, read, changed);
      }
    }
  }

  /** An engine may test a term on the inputs that it reads, before it joins them to the others. */
  private void addOfInputs(Relation condition, Set<Column> read, List<Expr> operands) {
    boolean changes = anyMayChange(operands);
    List<Expr> first = terms(condition).stream().filter(SpuriousRows::isCheap).toList();
    for (Deque<Relation> next = new ArrayDeque<>(condition.inputs()); !next.isEmpty(); ) {
      Relation input = next.pop();
      if (input instanceof Relation.Join join) {
        next.addAll(join.inputs());
        for (Relation optional : optionalInputs(join)) {
          if (changes && !Collections.disjoint(read, optional.columns())) {
            addWhole(optional, Trees.expressions(join));
          }
        }
      } else if (!Collections.disjoint(read, input.columns())
          && (changes || admitsMoreBeneath(input))) {
        add(new Input(input, first));
      }
    }
  }

  /** Whether it only compares a column with constants, and so is tested ahead of a computation. */
  private static boolean isCheap(Expr term) {
    List<Expr> values = new ArrayList<>(Exprs.children(term));
    values.removeIf(Failures::isConstant);
    return values.size() == 1
        && Exprs.likely(values.get(0)) instanceof Expr.ColumnRef
        && (term instanceof Expr.Compare
            || term instanceof Expr.IsNull
            || (term instanceof Expr.Between between && !between.negated())
            || (term instanceof Expr.InList in && in.items().size() <= MOST_CHEAP_ITEMS));
  }

  private void addWhole(Relation root, List<Expr> filters) {
    if (!isLeftUnexamined(root)) {
      Input input = new Input(root, filters);
      keepWhole(root, input);
      inputs.add(input);
    }
  }

  private void add(Input input) {
    if (isLeftUnexamined(input.root())) {
      return;
    }
    for (Relation step : walk(input.root())) {
      if (isLeftUnexamined(input.root())) {
        return;
      }
      findRisks(step, input);
    }
    if (!input.atRisk().isEmpty()) {
      inputs.add(input);
    }
  }

  private List<Relation> walk(Relation root) {
    List<Relation> steps = Trees.throughDefinitions(root);
    stepsLeft -= steps.size();
    return steps;
  }

  /** Once the steps are used up, notes the root and all beneath it as unexamined. */
  private boolean isLeftUnexamined(Relation root) {
    if (stepsLeft > 0) {
      return false;
    }
    for (Deque<Relation> next = new ArrayDeque<>(List.of(root)); !next.isEmpty(); ) {
      Relation step = next.pop();
      if (unexamined.add(step)) {
        next.addAll(sources(step));
      }
    }
    return true;
  }

  /** Its inputs and subqueries, or the body of the CTE or view that it uses. */
  private static List<Relation> sources(Relation step) {
    List<Relation> sources = new ArrayList<>(step.inputs());
    Exprs.subqueries(Trees.expressions(step)).forEach(query -> sources.add(query.query().root()));
    if (step instanceof Relation.Use use) {
      sources.add(use.definition().body().root());
    }
    return sources;
  }

  private boolean admitsMoreBeneath(Relation step) {
    Boolean known = admitting.get(step);
    if (known == null) {
      // A recursive CTE leads back here.
      admitting.put(step, false);
      known = mayAdmitMoreRows(step);
      for (Relation source : sources(step)) {
        known = known || admitsMoreBeneath(source);
      }
      admitting.put(step, known);
    }
    return known;
  }

  private boolean anyMayChange(List<Expr> operands) {
    return operands.stream().anyMatch(this::mayChange);
  }

  private boolean isSummary(Column column) {
    Relation producer = origins.producer(column);
    return producer instanceof Relation.Window
        || (producer instanceof Relation.Aggregate && origins.definition(column) == null);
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

  private void keepWhole(Relation root, Input exposed) {
    walk(root).forEach(step -> exposed.atRisk().put(step, Set.of()));
  }

  private void keepGroupsWhole(Relation input, List<Expr> keys, Input exposed) {
    List<Relation> steps = walk(input);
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
      known = isSummary(column) || anyMayChange(origins.inputs(column));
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
