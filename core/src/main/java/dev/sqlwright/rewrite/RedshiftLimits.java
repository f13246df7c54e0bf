package dev.sqlwright.rewrite;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.CorrelationLimits;
import dev.sqlwright.facts.block.NestedDataLimits;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;

/** Forms that Amazon's pages forbid. A rewrite may keep the author's, but adds none. */
final class RedshiftLimits {
  private RedshiftLimits() {}

  static void check(Facts old, Facts facts) {
    if (hasMore(facts, old, some -> nestedClauses(some.statement()))) {
      throw new Refusal("it would put a WITH inside a WITH, which Redshift forbids");
    } else if (hasMore(facts, old, some -> CorrelationLimits.violations(some).size())) {
      throw new Refusal("it would need a form of correlated subquery that Redshift rejects");
    } else if (hasMore(facts, old, NestedDataLimits::violations)) {
      throw new Refusal(
          "it would read an external table's nested data in a subquery that Redshift rejects");
    } else if (sortsWindowByConstant(facts) && !sortsWindowByConstant(old)) {
      throw new Refusal("it would sort a window by a constant, which Redshift forbids");
    } else if (groupsByScalarSubquery(facts) && !groupsByScalarSubquery(old)) {
      throw new Refusal("it would group by a scalar subquery, which Redshift forbids");
    }
  }

  private static boolean hasMore(Facts facts, Facts old, ToLongFunction<Facts> count) {
    long found = count.applyAsLong(facts);
    return found > 0 && found > count.applyAsLong(old);
  }

  private static int nestedClauses(BoundStatement statement) {
    int count = 0;
    // Each comes after those inside it, so only the latest few can lie in the next.
    Deque<Span> outermost = new ArrayDeque<>();
    for (Definition definition : statement.definitions()) {
      if (definition.view() == null && isOwn(definition, statement)) {
        for (; !outermost.isEmpty() && definition.span().contains(outermost.peek()); count++) {
          outermost.pop();
        }
        outermost.push(definition.span());
      }
    }
    return count;
  }

  private static boolean isOwn(Definition definition, BoundStatement statement) {
    Query query = statement.query();
    return definition.span().source() == (query == null ? statement.span() : query.span()).source();
  }

  /**
   * Amazon's page "Scalar subqueries" bars them from HAVING too, but its own TPC-H has one there.
   */
  private static boolean groupsByScalarSubquery(Facts facts) {
    return Trees.only(Relation.Aggregate.class, facts.relations()).stream()
        .flatMap(aggregate -> aggregate.keys().stream())
        .flatMap(key -> Exprs.subqueries(List.of(key.value())).stream())
        .anyMatch(subquery -> subquery.kind() == Expr.Subquery.Kind.SCALAR);
  }

  private static boolean sortsWindowByConstant(Facts facts) {
    return Trees.only(Relation.Window.class, facts.relations()).stream()
        .flatMap(window -> window.calls().stream())
        .flatMap(call -> call.order().stream())
        .map(SortKey::value)
        .anyMatch(key -> isWrittenAsConstant(key, facts));
  }

  /** Above GROUP BY, a key is a column of the tree, but its text is that of its value. */
  private static boolean isWrittenAsConstant(Expr expr, Facts facts) {
    if (expr instanceof Expr.ColumnRef ref
        && facts.origins().producer(ref.column()) instanceof Relation.Aggregate) {
      Expr key = facts.origins().definition(ref.column());
      return key != null && isWrittenAsConstant(key, facts);
    }
    List<Expr> parts = Exprs.children(expr);
    return !(expr instanceof Expr.Subquery)
        && facts.determinism().isRepeatable(expr)
        && (parts.isEmpty()
            ? Failures.isConstant(expr)
            : parts.stream().allMatch(part -> isWrittenAsConstant(part, facts)));
  }
}
