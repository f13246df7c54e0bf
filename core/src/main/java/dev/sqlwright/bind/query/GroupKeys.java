package dev.sqlwright.bind.query;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExprIndex;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of one GROUP BY, and the rewriting of expressions above it to read them. */
final class GroupKeys {
  final List<Relation.Computed> keys = new ArrayList<>(0);

  private final Context context;
  private final ExprIndex<Column> index = new ExprIndex<>();
  private final Set<String> namesRead = new HashSet<>();

  /** The hash of the expression that {@link #replaceKeys} was last given. */
  private int hash;

  GroupKeys(Context context) {
    this.context = context;
  }

  /** The column of the key with this value, which is added if it is new. */
  Column key(Expr value, @Nullable String name) {
    Column column = index.get(value);
    if (column == null) {
      column = newKey(value, name);
      index.put(value, column);
      keys.add(new Relation.Computed(column, value));
      for (Column read : Exprs.columns(value)) {
        namesRead.add(Context.lower(read.name()));
      }
    }
    return column;
  }

  private Column newKey(Expr value, @Nullable String name) {
    Column source = Exprs.asColumn(Exprs.likely(value));
    if (source == null) {
      return context.column(name != null ? name : value.span().excerpt(60), value.type());
    } else if (!source.isRest()) {
      return context.column(source.name(), source.type());
    }
    return context.rest(context.resolver(source));
  }

  /** Whether some key reads a column of this name. */
  boolean reads(String key) {
    return namesRead.contains(key);
  }

  /** The expression with each part that is a key replaced by the key's column. */
  Expr rewrite(Expr expr) {
    return keys.isEmpty() ? expr : replaceKeys(expr);
  }

  List<Expr> rewrite(List<Expr> exprs) {
    List<Expr> rewritten = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      rewritten.add(rewrite(expr));
    }
    return rewritten;
  }

  Relation.Window.Call rewrite(Relation.Window.Call call) {
    if (keys.isEmpty()) {
      return call;
    }
    return new Relation.Window.Call(
        call.column(),
        call.function(),
        rewrite(call.arguments()),
        call.distinct(),
        call.ignoresNulls(),
        call.filter() == null ? null : rewrite(call.filter()),
        rewriteKeys(call.withinGroup()),
        rewrite(call.partitionBy()),
        rewriteKeys(call.order()),
        call.frame(),
        call.span());
  }

  private List<SortKey> rewriteKeys(List<SortKey> order) {
    List<SortKey> rewritten = new ArrayList<>(order.size());
    for (SortKey key : order) {
      rewritten.add(new SortKey(rewrite(key.value()), key.descending(), key.nullsFirst()));
    }
    return rewritten;
  }

  // Hashes from the leaves up, so that a deep expression is walked once.
  private Expr replaceKeys(Expr expr) {
    if (expr instanceof Expr.Assumed assumed) {
      return new Expr.Assumed(replaceKeys(assumed.value()), assumed.span());
    }
    int own = ExprIndex.label(expr).hashCode();
    List<Expr> children = Exprs.children(expr);
    List<Expr> replaced = children.isEmpty() ? children : new ArrayList<>(children.size());
    for (Expr child : children) {
      replaced.add(replaceKeys(child));
      own = ExprIndex.combine(own, hash);
    }
    // NOT LIKE is an operator of its own, so it does not read a key that is the LIKE.
    if (expr instanceof Expr.Not not
        && not.operand() instanceof Expr.Call match
        && match.span().equals(not.span())
        && replaced.get(0) instanceof Expr.ColumnRef) {
      replaced.set(0, Exprs.withChildren(match, rewrite(match.arguments())));
    }
    hash = own;
    Column key = expr instanceof Expr.Literal ? null : index.get(expr, own);
    if (key != null) {
      return new Expr.ColumnRef(key, expr.span());
    }
    return children.isEmpty() ? expr : Exprs.withChildren(expr, replaced);
  }
}
