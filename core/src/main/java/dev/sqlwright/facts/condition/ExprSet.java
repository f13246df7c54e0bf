package dev.sqlwright.facts.condition;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Expressions of which no two are the {@linkplain Exprs#same same}, in the order added. Most such
 * sets are tiny, and those are searched without hashing.
 */
public final class ExprSet {
  private static final int LARGEST_UNHASHED = 6;

  private record Key(Expr expr, int hash) {
    Key(Expr expr) {
      this(expr, Exprs.hash(expr));
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && hash == key.hash && Exprs.same(expr, key.expr);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private final List<Expr> members;
  private @Nullable Set<Key> index;

  ExprSet(int expectedSize) {
    members = new ArrayList<>(expectedSize);
    index = expectedSize > LARGEST_UNHASHED ? new HashSet<>(expectedSize * 4 / 3 + 1) : null;
  }

  public static ExprSet of(List<Expr> exprs) {
    ExprSet set = new ExprSet(exprs.size());
    for (int i = 0; i < exprs.size(); i++) {
      set.add(exprs.get(i));
    }
    return set;
  }

  void add(Expr expr) {
    if (index == null && members.size() == LARGEST_UNHASHED) {
      index = new HashSet<>(members.stream().map(Key::new).toList());
    }
    if (index == null ? !contains(expr) : index.add(new Key(expr))) {
      members.add(expr);
    }
  }

  public boolean contains(Expr expr) {
    if (index != null) {
      return index.contains(new Key(expr));
    }
    for (int i = 0; i < members.size(); i++) {
      if (Exprs.same(members.get(i), expr)) {
        return true;
      }
    }
    return false;
  }

  List<Expr> inOrder() {
    return members;
  }
}
