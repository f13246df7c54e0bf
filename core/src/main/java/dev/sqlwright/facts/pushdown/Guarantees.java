package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.condition.ConditionSize;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.Equalities;
import dev.sqlwright.facts.expression.EqualValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is true of every row that a relation returns, whatever its tables hold. In a subquery this
 * can speak of outer columns too: those terms hold whenever there is a row at all.
 */
final class Guarantees {
  private final Function<Expr, List<Expr>> termsOf;
  private final KeyTransfer keys;
  private final IdentityHashMap<Relation, List<Expr>> known = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, List<Expr>> terms = new IdentityHashMap<>();

  Guarantees(Function<Expr, List<Expr>> termsOf, KeyTransfer keys) {
    this.termsOf = termsOf;
    this.keys = keys;
  }

  /** The terms of a written condition, worked out once. */
  List<Expr> terms(@Nullable Expr condition) {
    return condition == null ? List.of() : terms.computeIfAbsent(condition, termsOf);
  }

  List<Expr> of(Relation relation) {
    if (relation instanceof Relation.Scan) {
      return List.of();
    }
    List<Expr> found = known.get(relation);
    if (found == null) {
      found = Conditions.both(derive(relation), ListedValues.of(relation));
      known.put(relation, found);
    }
    return found;
  }

  private List<Expr> derive(Relation relation) {
    if (relation instanceof Relation.Filter filter) {
      return Conditions.both(of(filter.input()), implied(terms(filter.condition())));
    } else if (relation instanceof Relation.Join join) {
      if (join.kind() == Relation.Join.Kind.LEFT) {
        return of(join.left());
      }
      List<Expr> all = new ArrayList<>();
      addJoin(join, all);
      return all;
    } else if (relation instanceof Relation.Project project) {
      // An aggregate gives its row even when no input row passed.
      return project.mayAggregate() ? List.of() : throughCopies(project.input(), project.outputs());
    } else if (relation instanceof Relation.Aggregate aggregate) {
      // Without keys there is a row even for no input, and a grouping set makes NULLs of its own.
      boolean plain = !aggregate.keys().isEmpty() && aggregate.sets().isEmpty();
      return plain ? throughCopies(aggregate.input(), aggregate.keys()) : List.of();
    } else if (relation instanceof Relation.Use use) {
      return ofUse(use);
    } else if (relation instanceof Relation.SetOperation operation) {
      return ofBranches(operation);
    } else if (relation instanceof Relation.Unary unary && !(unary instanceof Relation.Reshape)) {
      return of(unary.input());
    }
    return List.of();
  }

  private void addJoin(Relation relation, List<Expr> all) {
    if (!(relation instanceof Relation.Join join)) {
      all.addAll(of(relation));
    } else if (join.kind() == Relation.Join.Kind.INNER && !join.opaque()) {
      addJoin(join.left(), all);
      addJoin(join.right(), all);
      all.addAll(implied(terms(join.condition())));
    } else if (join.kind() != Relation.Join.Kind.FULL) {
      addJoin(join.kind() == Relation.Join.Kind.RIGHT ? join.right() : join.left(), all);
    }
  }

  /** The condition, and what its IN and EXISTS terms say about the row that they test. */
  List<Expr> implied(List<Expr> condition) {
    List<Expr> more = new ArrayList<>();
    for (Expr term : condition) {
      if (term instanceof Expr.Subquery subquery && isMatch(subquery)) {
        Relation root = subquery.query().root();
        Set<Column> tested = Exprs.columns(subquery);
        List<Expr> inner = Conditions.both(of(root), Conditions.pairs(subquery));
        more.addAll(new Equalities(inner).about(inner, tested::contains));
        more.addAll(
            keys.matches(Conditions.pairs(subquery), column -> tested.contains(column) ? 0 : -1));
      }
    }
    return Conditions.both(condition, more);
  }

  /** Whether the subquery is true only when one of its rows matches. */
  static boolean isMatch(Expr.Subquery subquery) {
    return subquery.kind() == Expr.Subquery.Kind.EXISTS || !Conditions.pairs(subquery).isEmpty();
  }

  private List<Expr> throughCopies(Relation input, List<Relation.Computed> outputs) {
    List<Expr> below = of(input);
    if (below.isEmpty()) {
      return input instanceof Relation.Values ? constantKeys(outputs) : below;
    }
    Map<Column, Column> copies = new HashMap<>();
    for (Relation.Computed output : outputs) {
      if (output.value() instanceof Expr.ColumnRef copied) {
        copies.putIfAbsent(copied.column(), output.column());
      }
    }
    Set<Column> local = new HashSet<>(input.columns());
    // The correlation of an EXISTS is lost with the inner column, so its key match is taken here.
    List<Expr> all = Conditions.both(below, keys.matches(below, c -> local.contains(c) ? -1 : 0));
    List<Expr> visible =
        new Equalities(below).about(all, c -> copies.containsKey(c) || !local.contains(c));
    return ConditionSize.bounded(rename(visible, c -> copies.getOrDefault(c, c)));
  }

  /** {@code SELECT 4 AS id UNION ALL SELECT 7} is a list of keys. */
  private static List<Expr> constantKeys(List<Relation.Computed> outputs) {
    List<Expr> terms = new ArrayList<>();
    for (Relation.Computed output : outputs) {
      if (output.value() instanceof Expr.Literal number && number.type().isInteger()) {
        terms.add(
            new Expr.Compare(
                Comparison.EQUAL,
                new Expr.ColumnRef(output.column(), number.span()),
                number,
                number.span()));
      }
    }
    return terms;
  }

  private List<Expr> ofUse(Relation.Use use) {
    if (use.definition().recursive()) {
      return List.of();
    }
    Map<Column, Column> outputs = new HashMap<>();
    for (Relation.Renamed output : use.outputs()) {
      outputs.putIfAbsent(output.source(), output.column());
    }
    return rename(of(use.definition().body().root()), outputs::get);
  }

  private List<Expr> ofBranches(Relation.SetOperation operation) {
    List<List<Expr>> arms = new ArrayList<>();
    boolean union = operation.operator() == Relation.SetOperation.Operator.UNION;
    for (int i = 0; i < (union ? operation.branches().size() : 1); i++) {
      Map<Column, Column> outputs = new HashMap<>();
      for (Relation.SetOperation.Merged output : operation.outputs()) {
        Column source = output.sources().get(i).orElse(null);
        // A padded CHAR passes tests that the same text as VARCHAR does not.
        if (source != null && !output.assumed() && !isRetypedText(source, output.column())) {
          outputs.putIfAbsent(source, output.column());
        }
      }
      List<Expr> arm =
          Conditions.weaken(
              of(operation.branches().get(i).root()),
              atom -> EqualValues.carry(atom, outputs::get));
      if (arm.isEmpty()) {
        return arm;
      }
      arms.add(arm);
    }
    return ConditionSize.bounded(Conditions.anyOf(arms, operation.span()));
  }

  private static boolean isRetypedText(Column from, Column to) {
    return from.type().isText() && from.type().kind() != to.type().kind();
  }

  /** The condition on other columns that are exact copies. */
  static List<Expr> rename(List<Expr> condition, Function<Column, @Nullable Column> copy) {
    return Conditions.weaken(
        condition,
        atom ->
            Conditions.replace(
                atom,
                ref -> {
                  Column to = copy.apply(ref.column());
                  return to == null ? null : new Expr.ColumnRef(to, ref.span());
                }));
  }
}
