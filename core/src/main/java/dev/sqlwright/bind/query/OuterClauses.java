package dev.sqlwright.bind.query;

import dev.sqlwright.bind.Context;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.Query.Limit;
import dev.sqlwright.syntax.tree.Query.OrderBy;
import dev.sqlwright.syntax.tree.Query.Ordered;
import dev.sqlwright.syntax.tree.Query.Select;
import dev.sqlwright.syntax.tree.Query.With;
import dev.sqlwright.syntax.tree.SelectItem;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ORDER BY and LIMIT after a query in parentheses. PostgreSQL takes them for that query's own:
 * they see its CTEs and its FROM, and they sort the rows before its LIMIT or DISTINCT ON chooses.
 */
record OuterClauses(Ordered outer, Context context) {
  /** Whether they would mean something else if they only read the query's result. */
  boolean reachInto(Query query) {
    if (query instanceof With with) {
      return holdAQuery() || reachInto(with.body());
    } else if (query instanceof Ordered ordered) {
      return fitBeside(ordered.orderBy(), ordered.limit())
          && (ordered.limit() != null || reachInto(ordered.query()));
    }
    return query instanceof Select select
        && fitBeside(select.orderBy(), select.limit())
        && (select.limit() != null || sortsMoreThanOutputs(select));
  }

  /** The query, with the clauses written inside its parentheses. */
  Query movedInto(Query query) {
    if (query instanceof With with) {
      return new With(with.with(), movedInto(with.body()), with.start(), with.end());
    } else if (query instanceof Select select && fitBeside(select.orderBy(), select.limit())) {
      return select.withOrderAndLimit(orderWith(select.orderBy()), limitWith(select.limit()));
    } else if (query instanceof Ordered inner && fitBeside(inner.orderBy(), inner.limit())) {
      return new Ordered(
          inner.query(),
          orderWith(inner.orderBy()),
          limitWith(inner.limit()),
          inner.locking(),
          inner.start(),
          inner.end());
    }
    return new Ordered(query, outer.orderBy(), outer.limit(), false, query.start(), outer.end());
  }

  private boolean holdAQuery() {
    return Stream.of(outer.orderBy(), outer.limit())
        .filter(Objects::nonNull)
        .anyMatch(SelectBinder::holdsQuery);
  }

  /** A query takes one ORDER BY, one count and one offset. */
  private boolean fitBeside(@Nullable OrderBy order, @Nullable Limit limit) {
    Limit own = outer.limit();
    return (outer.orderBy() == null ? own != null : order == null)
        && (own == null
            || limit == null
            || ((own.count() == null || limit.count() == null)
                && (own.offset() == null || limit.offset() == null)));
  }

  private boolean sortsMoreThanOutputs(Select select) {
    OrderBy order = outer.orderBy();
    return order != null
        && (!select.distinctOn().isEmpty()
            || !order.keys().stream().allMatch(key -> isOutput(key.expression(), select)));
  }

  private boolean isOutput(Expression key, Select select) {
    Identifier name = ImpliedNodes.soleName(key);
    return Positions.of(key) > 0
        || (name != null && select.items().stream().anyMatch(item -> gives(item, name)));
  }

  private boolean gives(SelectItem item, Identifier name) {
    if (item.expression() instanceof Expression.Star star) {
      return star.qualifier() == null;
    }
    Identifier own = item.alias() != null ? item.alias() : OutputNames.own(item.expression());
    return own != null && context.key(own).equals(context.key(name));
  }

  private @Nullable OrderBy orderWith(@Nullable OrderBy inner) {
    return inner == null ? outer.orderBy() : inner;
  }

  private @Nullable Limit limitWith(@Nullable Limit inner) {
    Limit own = outer.limit();
    if (own == null || inner == null) {
      return own == null ? inner : own;
    }
    Limit counted = own.count() == null ? inner : own;
    return new Limit(
        counted.count(),
        own.offset() == null ? inner.offset() : own.offset(),
        counted.percent(),
        counted.withTies(),
        inner.start(),
        own.end());
  }
}
