package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.condition.ConditionSize;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.Constants;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.expression.EqualValues;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.Interchangeable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries conditions from the top of a statement down to its scans.
 *
 * <p>Each operator is handed a condition with this promise: adding or removing output rows that
 * fail it does not change the result. It hands its inputs only what keeps that promise, so an
 * operator that proves nothing blocks everything.
 */
public final class Pushdown {

  private final Restrictions result = new Restrictions();
  private final Guarantees guarantees;
  private final JoinPushdown joins;
  private final Set<Relation> unrestricted = Trees.identitySet();
  private final Set<Relation.Aggregate> needingTrueSubtotals =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Definition, List<List<Expr>>> wantedOf = new IdentityHashMap<>();

  /** Inside a subquery: what is true of the outer columns in every outer row that matters. */
  private List<Expr> outer = List.of();

  private Pushdown(Guarantees guarantees, KeyTransfer keys) {
    this.guarantees = guarantees;
    joins = new JoinPushdown(this, guarantees, keys, result);
  }

  /** All that the statement's conditions say of the values in each scan. */
  public static Restrictions ofValues(Facts facts) {
    return run(facts, Conditions::of, KeyTransfer.NONE);
  }

  /** The same, of the conditions that are not too large to copy. */
  public static Restrictions ofCopyableValues(Facts facts) {
    return run(facts, Conditions::copyable, KeyTransfer.NONE);
  }

  /** What those conditions say, and the keys that each scan must match. */
  public static Restrictions withKeys(Facts facts) {
    return run(facts, Conditions::copyable, new KeyTransfer(facts));
  }

  private static Restrictions run(
      Facts facts, Function<Expr, List<Expr>> termsOf, KeyTransfer keys) {
    BoundStatement statement = facts.statement();
    Pushdown pushdown = new Pushdown(new Guarantees(termsOf, keys), keys);
    for (Block block : statement.blocks()) {
      if (canFailOnSubtotals(block)) {
        pushdown.needingTrueSubtotals.add(block.aggregate());
      }
    }
    for (Relation root : statement.roots()) {
      pushdown.push(root, List.of());
    }
    for (Write write : statement.writes()) {
      pushdown.joins.narrowMergeTarget(write);
    }
    pushdown.enterSubqueries(statement.writtenExpressions(), List::of);
    pushdown.enterDefinitions(statement);
    keys.extraReads.forEach(pushdown.result::record);
    SpuriousRows spurious = new SpuriousRows(facts, pushdown.unrestricted);
    spurious.unexamined().forEach(pushdown.result::withholdAll);
    for (SpuriousRows.Input input : spurious.inputs()) {
      Pushdown early = new Pushdown(pushdown.guarantees, keys);
      List<Expr> filters =
          input.filters().stream()
              .flatMap(filter -> pushdown.guarantees.terms(filter).stream())
              .toList();
      early.push(input.root(), Conditions.about(filters, input.root().columns()::contains));
      early.enterDefinitions(statement);
      LateConditions.withdraw(pushdown.result, early.result, input);
    }
    return pushdown.result;
  }

  /** Backwards, so that a body is entered once, after all its users have said what they want. */
  private void enterDefinitions(BoundStatement statement) {
    for (int i = statement.definitions().size() - 1; i >= 0; i--) {
      enter(statement.definitions().get(i));
    }
  }

  /** A total of no rows is 0, and the block divides by it before a filter above drops that row. */
  private static boolean canFailOnSubtotals(Block block) {
    Relation.Aggregate aggregate = block.aggregate();
    if (aggregate == null || aggregate.sets().isEmpty()) {
      return false;
    }
    for (Relation at = block.root(); at != aggregate; at = ((Relation.Unary) at).input()) {
      for (Expr expr : Trees.expressions(at)) {
        if (Exprs.any(expr, Failures::canFailWithoutOverflow)) {
          return true;
        }
      }
    }
    return false;
  }

  private void enter(Definition definition) {
    List<List<Expr>> wanted = wantedOf.get(definition);
    if (wanted == null) {
      return;
    }
    List<Expr> condition =
        definition.recursive() ? List.of() : Conditions.anyOf(wanted, definition.span());
    if (wanted.size() > 1) {
      for (List<Expr> ofOneUse : wanted) {
        block(ofOneUse, Obstacle.OTHER_USE);
      }
    }
    push(definition.body().root(), ConditionSize.bounded(Conditions.distinct(condition)));
  }

  void push(Relation relation, List<Expr> condition) {
    if (condition.isEmpty()) {
      unrestricted.add(relation);
    }
    relation.accept(new OperatorPushdown(condition));
  }

  List<Expr> outer() {
    return outer;
  }

  void block(List<Expr> condition, Obstacle obstacle) {
    for (Expr term : condition) {
      if (term instanceof Expr.And || term instanceof Expr.Or) {
        block(Exprs.children(term), obstacle);
      } else {
        result.stop(term, obstacle);
      }
    }
  }

  /** Enters the subqueries of expressions that matter only for rows that meet {@code known}. */
  void enterSubqueries(List<Expr> exprs, Supplier<List<Expr>> known) {
    List<Expr.Subquery> subqueries = Exprs.subqueries(exprs);
    if (!subqueries.isEmpty()) {
      enterAll(subqueries, new OuterRows(() -> Conditions.both(outer, known.get())));
    }
  }

  private void enterAll(List<Expr.Subquery> subqueries, OuterRows rows) {
    subqueries.forEach(subquery -> enter(subquery, rows, List.of()));
  }

  /** Enters the subqueries of written conditions, all of whose terms must be true. */
  void enterConditions(List<Expr> conditions, List<Expr> known) {
    OuterRows rows = new OuterRows(() -> Conditions.both(outer, known));
    for (Expr condition : conditions) {
      for (Expr term : Exprs.conjuncts(condition)) {
        if (term instanceof Expr.Subquery subquery) {
          // Only here may IN pass a filter inward. Under NOT, dropping a NULL would change the
          // answer.
          enter(subquery, rows, Conditions.pairs(subquery));
          enterAll(Exprs.subqueries(subquery.operands()), rows);
        } else {
          enterAll(Exprs.subqueries(List.of(term)), rows);
        }
      }
    }
  }

  private void enter(Expr.Subquery subquery, OuterRows rows, List<Expr> pairs) {
    Relation root = subquery.query().root();
    List<Expr> wanted =
        pairs.isEmpty()
            ? List.of()
            : joins.about(root, Conditions.both(rows.bearingOn(subquery), pairs));
    List<Expr> enclosing = outer;
    outer = rows.about(subquery.outerColumns());
    push(root, wanted);
    outer = enclosing;
  }

  /** One operator's rule. Each returns true, having nothing else to return. */
  private final class OperatorPushdown implements Relation.Visitor<Boolean> {
    private final List<Expr> condition;

    OperatorPushdown(List<Expr> condition) {
      this.condition = condition;
    }

    @Override
    public Boolean scan(Relation.Scan scan) {
      List<Column> columns = scan.columns();
      Collection<Column> own = columns.size() > 32 ? new HashSet<>(columns) : columns;
      result.record(scan, Conditions.about(condition, own::contains));
      return true;
    }

    @Override
    public Boolean use(Relation.Use use) {
      Map<Column, Column> sources = new HashMap<>();
      for (Relation.Renamed output : use.outputs()) {
        sources.put(output.column(), output.source());
      }
      List<Expr> own = Conditions.about(condition, sources::containsKey);
      result.record(use, own);
      wantedOf
          .computeIfAbsent(use.definition(), d -> new ArrayList<>())
          .add(Guarantees.rename(own, sources::get));
      return true;
    }

    @Override
    public Boolean workingTable(Relation.WorkingTable table) {
      return true;
    }

    @Override
    public Boolean derived(Relation.Derived derived) {
      result.record(derived, condition);
      List<Expr> enclosing = outer;
      if (!derived.outerColumns().isEmpty()) {
        outer =
            Conditions.both(outer, Conditions.about(condition, derived.outerColumns()::contains));
      }
      push(derived.input(), condition);
      outer = enclosing;
      return true;
    }

    @Override
    public Boolean values(Relation.Values values) {
      return pass(values, List.of());
    }

    @Override
    public Boolean generate(Relation.Generate generate) {
      return pass(generate, List.of());
    }

    @Override
    public Boolean reshape(Relation.Reshape reshape) {
      boolean keepsColumns =
          reshape.operation() == Relation.Reshape.Operation.PIVOT
              || reshape.operation() == Relation.Reshape.Operation.UNPIVOT;
      List<Expr> keys = new ArrayList<>();
      for (Column column : keepsColumns ? reshape.kept() : List.<Column>of()) {
        keys.add(new Expr.ColumnRef(column, reshape.span()));
      }
      return pass(reshape, constantWithin(condition, keys, Obstacle.RESHAPE));
    }

    @Override
    public Boolean join(Relation.Join join) {
      joins.push(join, condition);
      return true;
    }

    @Override
    public Boolean filter(Relation.Filter filter) {
      joins.push(filter, condition);
      return true;
    }

    @Override
    public Boolean aggregate(Relation.Aggregate aggregate) {
      Map<Column, Expr> keys = valuesOf(aggregate.keys());
      Conditions.AtomRule rule =
          atom -> {
            Expr onKeys = Conditions.replace(atom, r -> keys.containsKey(r.column()) ? r : null);
            if (onKeys == null) {
              return result.stop(atom, Obstacle.AGGREGATE);
            }
            return survivesGroupingSets(onKeys, aggregate)
                ? inlined(EqualValues.forWholeGroups(onKeys), keys)
                : result.stop(atom, Obstacle.GROUPING_SETS);
          };
      return pass(aggregate, Conditions.weaken(condition, rule));
    }

    // ROLLUP (channel) under "channel IS NULL" keeps the grand total, which needs every row.
    private boolean survivesGroupingSets(Expr atom, Relation.Aggregate aggregate) {
      for (List<Column> set : aggregate.sets()) {
        if (!set.containsAll(Exprs.columns(atom))
            && (needingTrueSubtotals.contains(aggregate)
                || !NullRejection.rejects(atom, column -> !set.contains(column)))) {
          return false;
        }
      }
      return true;
    }

    // Dropping whole partitions is harmless. Number a customer's Monday and Tuesday orders by day,
    // though, and Tuesday gets 2; keep only Tuesday first and it gets 1.
    @Override
    public Boolean window(Relation.Window window) {
      Set<Column> results = new HashSet<>();
      for (Relation.Window.Call call : window.calls()) {
        results.add(call.column());
      }
      List<Expr> passing =
          Conditions.weaken(
              condition,
              atom ->
                  Collections.disjoint(Exprs.columns(atom), results)
                      ? atom
                      : result.stop(atom, Obstacle.WINDOW_RESULT));
      for (Relation.Window.Call call : window.calls()) {
        passing = constantWithin(passing, call.partitionBy(), Obstacle.WINDOW);
      }
      return pass(window, passing);
    }

    @Override
    public Boolean project(Relation.Project project) {
      List<Expr> said = condition.isEmpty() ? condition : substitute(valuesOf(project.outputs()));
      List<Expr> below =
          project.mayAggregate() ? Conditions.weaken(said, Conditions::unproved) : said;
      enterSubqueries(
          Trees.expressions(project), () -> Conditions.both(below, guarantees.of(project.input())));
      push(project.input(), below);
      return true;
    }

    private List<Expr> substitute(Map<Column, Expr> values) {
      return Conditions.weaken(
          condition,
          atom -> {
            // More than one round only where an output reads an earlier one.
            Expr current = atom;
            do {
              current = inlined(current, values);
              if (current == null) {
                return null;
              } else if (Conditions.isLargerThan(current, ConditionSize.MOST_NODES)) {
                return result.stop(atom, Obstacle.TOO_LARGE);
              }
            } while (Exprs.any(
                current, e -> e instanceof Expr.ColumnRef ref && values.containsKey(ref.column())));
            return current;
          });
    }

    @Override
    public Boolean distinct(Relation.Distinct distinct) {
      if (distinct.on().isEmpty()) {
        return pass(distinct, Conditions.weaken(condition, EqualValues::forWholeGroups));
      }
      return pass(distinct, constantWithin(condition, distinct.on(), Obstacle.DISTINCT_ON));
    }

    @Override
    public Boolean sort(Relation.Sort sort) {
      return pass(sort, condition);
    }

    @Override
    public Boolean limit(Relation.Limit limit) {
      block(condition, Obstacle.LIMIT);
      return pass(limit, List.of());
    }

    // Equal rows pass or fail together, so even the right side of EXCEPT may take the condition.
    @Override
    public Boolean setOperation(Relation.SetOperation operation) {
      boolean compares =
          !operation.all() || operation.operator() != Relation.SetOperation.Operator.UNION;
      List<Expr> passing =
          compares ? Conditions.weaken(condition, EqualValues::forWholeGroups) : condition;
      Map<Column, Relation.SetOperation.Merged> outputs = new HashMap<>();
      for (Relation.SetOperation.Merged output : operation.outputs()) {
        outputs.put(output.column(), output);
      }
      // A row of a later branch matters to INTERSECT or EXCEPT only if the first branch has it too.
      List<Expr> ofFirst =
          operation.operator() == Relation.SetOperation.Operator.UNION
              ? List.of()
              : Conditions.weaken(guarantees.of(operation), EqualValues::forWholeGroups);
      for (int i = 0; i < operation.branches().size(); i++) {
        int branch = i;
        Relation root = operation.branches().get(i).root();
        push(
            root,
            Conditions.weaken(
                i == 0 ? passing : Conditions.both(passing, ofFirst),
                atom ->
                    rulesOut(atom, outputs, branch, root)
                        ? Conditions.never(atom.span())
                        : inBranch(atom, outputs, branch)));
      }
      return true;
    }

    /**
     * A branch's {@code 'refund' AS kind} has no type to carry a test by, but its value decides it.
     */
    private boolean rulesOut(
        Expr atom, Map<Column, Relation.SetOperation.Merged> outputs, int branch, Relation root) {
      if (!(root instanceof Relation.Project project)) {
        return false;
      }
      Expr decided =
          Conditions.replace(
              atom,
              ref -> {
                Relation.SetOperation.Merged output = outputs.get(ref.column());
                boolean textual = ref.type().isText() || ref.type().kind() == SqlType.Kind.UNKNOWN;
                Column source =
                    (output == null || output.assumed() || !textual)
                        ? null
                        : output.sources().get(branch).orElse(null);
                for (Relation.Computed item :
                    source == null ? List.<Relation.Computed>of() : project.outputs()) {
                  if (item.column() == source
                      && item.value() instanceof Expr.Literal literal
                      && Constants.readsAsWritten(literal, ref.type())) {
                    return literal;
                  }
                }
                return null;
              });
      return decided != null && Boolean.FALSE.equals(Constants.truth(decided));
    }

    private @Nullable Expr inBranch(
        Expr atom, Map<Column, Relation.SetOperation.Merged> outputs, int branch) {
      boolean[] assumed = {false};
      Expr carried =
          EqualValues.carry(
              atom,
              column -> {
                Relation.SetOperation.Merged output = outputs.get(column);
                if (output == null) {
                  return null;
                }
                assumed[0] |= output.assumed();
                return output.sources().get(branch).orElse(null);
              });
      return carried != null && assumed[0] ? Conditions.unproved(carried) : carried;
    }

    private Boolean pass(Relation relation, List<Expr> below) {
      enterSubqueries(Trees.expressions(relation), List::of);
      for (Relation input : relation.inputs()) {
        push(input, below);
      }
      return true;
    }
  }

  /** The part of a condition that has one value for all the rows that agree on the keys. */
  private List<Expr> constantWithin(List<Expr> condition, List<Expr> keys, Obstacle obstacle) {
    return Conditions.weaken(
        condition,
        atom -> {
          Expr wider = EqualValues.ignoringPadding(atom);
          Expr overKeys = overKeys(wider, keys);
          if (Exprs.any(overKeys, e -> e instanceof Expr.ColumnRef ref && ref.column().id() >= 0)) {
            return result.stop(atom, obstacle);
          }
          return EqualValues.cannotTellApart(overKeys)
                  && keys.stream().allMatch(Conditions::isProved)
              ? wider
              : Conditions.unproved(atom);
        });
  }

  /** The expression with each key replaced by a made-up column, which has a negative id. */
  private static Expr overKeys(Expr expr, List<Expr> keys) {
    for (Expr key : keys) {
      if (Exprs.same(Exprs.likely(key), expr)) {
        return new Expr.ColumnRef(new Column(-1, "key", key.type()), expr.span());
      }
    }
    if (expr instanceof Expr.Subquery subquery && !subquery.outerColumns().isEmpty()) {
      return new Expr.ColumnRef(subquery.outerColumns().get(0), expr.span());
    }
    return Exprs.mapChildren(expr, child -> overKeys(child, keys));
  }

  /**
   * The atom with these values in place of their columns; unproved if that can change its sense.
   */
  private static @Nullable Expr inlined(Expr atom, Map<Column, Expr> values) {
    boolean proved = true;
    for (Column column : Exprs.columns(atom)) {
      Expr value = values.get(column);
      proved &= value == null || Interchangeable.inlines(value, column, atom);
    }
    return Conditions.replace(
        proved ? atom : Conditions.unproved(atom), ref -> values.getOrDefault(ref.column(), ref));
  }

  private static Map<Column, Expr> valuesOf(List<Relation.Computed> outputs) {
    Map<Column, Expr> values = new HashMap<>();
    for (Relation.Computed output : outputs) {
      values.put(output.column(), output.value());
    }
    return values;
  }
}
