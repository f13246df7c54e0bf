package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.facts.relation.RowCount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a join with a one-row table of parameters as the filter that it stands for: under {@code
 * WITH p AS (SELECT DATE '2024-03-01' AS since)}, {@code t.day >= p.since} bounds the day.
 */
public final class OneRowInputs {
  /** Parameters are not built in many layers, and a bound keeps long chains linear. */
  private static final int MOST_LAYERS = 12;

  private OneRowInputs() {}

  /** The terms that read such an input, with its constant or a subquery in place of its column. */
  static List<Expr> restate(List<Expr> terms, List<Relation> inputs) {
    Map<Column, Relation> owners = new HashMap<>();
    for (Relation input : inputs) {
      for (Relation item : Trees.joinedItems(input)) {
        addOwners(item, owners);
      }
    }
    List<Expr> restated = new ArrayList<>();
    for (Expr term : owners.isEmpty() ? List.<Expr>of() : terms) {
      Set<Column> read = Exprs.columns(term);
      if (!Collections.disjoint(owners.keySet(), read) && !owners.keySet().containsAll(read)) {
        restated.addAll(Conditions.weaken(List.of(term), atom -> restate(atom, owners, inputs)));
      }
    }
    return restated;
  }

  private static void addOwners(Relation input, Map<Column, Relation> owners) {
    if (RowCount.of(input).isAtMostOne() && !isCorrelated(input)) {
      for (Column column : input.columns()) {
        owners.put(column, input);
      }
    }
  }

  private static @Nullable Expr restate(
      Expr atom, Map<Column, Relation> owners, List<Relation> inputs) {
    Expr restated =
        Conditions.replace(
            atom,
            ref -> owners.get(ref.column()) == null ? ref : valueOf(ref, owners.get(ref.column())));
    boolean proved = true;
    for (Column column : Exprs.columns(atom)) {
      Relation owner = owners.get(column);
      Expr value = owner == null ? null : valueOf(new Expr.ColumnRef(column, atom.span()), owner);
      proved &= value == null || Interchangeable.inlines(value, column, atom);
      // Inside an outer join, the column may be NULL in place of its value.
      proved &=
          owner == null
              || inputs.stream().anyMatch(input -> input == owner)
              || NullRejection.rejects(atom, c -> c == column);
    }
    return restated == null || proved ? restated : Conditions.unproved(restated);
  }

  private static Expr valueOf(Expr.ColumnRef ref, Relation input) {
    Expr constant = constant(input, ref.column(), MOST_LAYERS);
    Query query =
        new Query(
            Objects.requireNonNullElse(below(input), input), List.of(ref.column()), input.span());
    return constant != null
        ? constant
        : new Expr.Subquery(
            Expr.Subquery.Kind.SCALAR, List.of(), null, query, List.of(), ref.type(), ref.span());
  }

  private static boolean isCorrelated(Relation input) {
    return input instanceof Relation.Use use
        ? use.definition().correlated()
        : input instanceof Relation.Derived derived && !derived.outerColumns().isEmpty();
  }

  /** The input of an operator that adds no rows, and reads nothing from outside. */
  private static @Nullable Relation below(Relation relation) {
    if (isCorrelated(relation)) {
      return null;
    } else if (relation instanceof Relation.Use use) {
      return use.definition().body().root();
    } else if (relation instanceof Relation.Derived derived) {
      return derived.input();
    }
    return relation instanceof Relation.Project project ? project.input() : null;
  }

  /** The expression with its constant in place of each subquery that reads no table. */
  public static Expr inline(Expr expr) {
    if (expr instanceof Expr.Subquery subquery
        && RowCount.of(subquery.query().root()) == RowCount.EXACTLY_ONE) {
      Expr constant = constant(subquery);
      if (constant != null && constant.type().kind() != SqlType.Kind.UNKNOWN) {
        return constant;
      }
    }
    Expr inlined = Exprs.mapChildren(expr, OneRowInputs::inline);
    // The 6 / 0 that comes of 6 / (SELECT 0) would pass for one that the author wrote.
    return inlined != expr && Failures.isWrittenConstant(inlined) && Failures.canFail(expr)
        ? expr
        : inlined;
  }

  /** The value of a scalar subquery that only selects a constant; else null. */
  public static @Nullable Expr constant(Expr.Subquery subquery) {
    Query query = subquery.query();
    return subquery.kind() == Expr.Subquery.Kind.SCALAR && query.columns().size() == 1
        ? constant(query.root(), query.columns().get(0), MOST_LAYERS)
        : null;
  }

  private static @Nullable Expr constant(Relation relation, Column column, int layers) {
    if (relation instanceof Relation.Values values) {
      int at = values.columns().indexOf(column);
      return at < 0 || values.rows().size() != 1 || at >= values.rows().get(0).size()
          ? null
          : Conditions.replace(values.rows().get(0).get(at), outer -> null);
    }
    Relation below = below(relation);
    if (below == null || layers == 0) {
      return null;
    } else if (relation instanceof Relation.Use use) {
      int at = use.columns().indexOf(column);
      return at < 0 ? null : constant(below, use.outputs().get(at).source(), layers - 1);
    } else if (relation instanceof Relation.Project project) {
      int at = project.columns().indexOf(column);
      if (at >= 0) {
        Expr value = project.outputs().get(at).value();
        List<Column> read = new ArrayList<>();
        Exprs.addColumns(value, read);
        // Each layer multiplies the size of the result by the columns that it reads.
        return read.size() > 2
            ? null
            : Conditions.replace(
                value,
                ref -> {
                  Expr constant = constant(project, ref.column(), layers - 1);
                  return constant != null && Interchangeable.inlines(constant, ref.column(), value)
                      ? constant
                      : null;
                });
      }
    }
    return constant(below, column, layers - 1);
  }
}
