package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.relation.Origins;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds each SUM, AVG or the like of floating-point numbers that a statement filters, joins or
 * groups by. Its last digits depend on the order of the rows, so of two copies only one may pass.
 */
final class FloatSums {
  private final Supplier<List<Relation>> relations;
  private @Nullable Set<Column> tested;

  FloatSums(Supplier<List<Relation>> relations) {
    this.relations = relations;
  }

  /** Whether this one operator computes such a sum. */
  boolean hasTestedSum(Relation relation) {
    if (relation instanceof Relation.Aggregate aggregate) {
      return aggregate.calls().stream()
          .anyMatch(
              call ->
                  !call.is(Builtin.MIN, Builtin.MAX)
                      && isTestedFloat(call.column(), call.arguments()));
    }
    return relation instanceof Relation.Window window
        && window.calls().stream()
            .anyMatch(
                call ->
                    !call.is(Builtin.MIN, Builtin.MAX)
                        && isTestedFloat(call.column(), call.arguments()));
  }

  private boolean isTestedFloat(Column result, List<Expr> arguments) {
    return !result.type().isExactNumber()
        && arguments.stream().anyMatch(argument -> argument.type().isFloat())
        && tested().contains(result);
  }

  /** The columns that decide which rows some operator gives, and all that they are made from. */
  private Set<Column> tested() {
    if (tested == null) {
      tested = new HashSet<>();
      Origins origins = new Origins(relations.get());
      Deque<Column> pending = new ArrayDeque<>();
      relations.get().forEach(relation -> addTestedBy(relation, pending));
      while (!pending.isEmpty()) {
        Column column = pending.pop();
        if (tested.add(column)) {
          origins.inputs(column).forEach(input -> addReadBy(input, pending));
        }
      }
    }
    return tested;
  }

  private static void addTestedBy(Relation relation, Deque<Column> columns) {
    if (relation instanceof Relation.Aggregate aggregate) {
      aggregate.keys().forEach(key -> addReadBy(key.value(), columns));
    } else if (relation instanceof Relation.SetOperation operation) {
      if (!operation.all() || operation.operator() != Relation.SetOperation.Operator.UNION) {
        columns.addAll(operation.columns());
      }
    } else if (relation instanceof Relation.Distinct) {
      columns.addAll(relation.columns());
    } else if (relation instanceof Relation.Filter
        || relation instanceof Relation.Join
        || relation instanceof Relation.Generate) {
      Trees.expressions(relation).forEach(expr -> addReadBy(expr, columns));
    }
  }

  private static void addReadBy(Expr expr, Deque<Column> columns) {
    Exprs.walk(
        expr,
        node -> {
          if (node instanceof Expr.ColumnRef ref) {
            columns.add(ref.column());
          } else if (node instanceof Expr.Subquery subquery
              && subquery.kind() != Expr.Subquery.Kind.EXISTS) {
            columns.addAll(subquery.query().columns());
          }
        });
  }
}
