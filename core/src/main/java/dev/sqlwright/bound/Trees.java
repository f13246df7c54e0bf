package dev.sqlwright.bound;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks bound relations. */
public final class Trees {
  private Trees() {}

  /** Nodes are records, so their own equals would compare whole subtrees. */
  public static <T> Set<T> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  /** Every operator of the statement, once, definitions and subqueries included. */
  public static List<Relation> all(BoundStatement statement) {
    List<Relation> found = new ArrayList<>();
    Set<Relation> seen = identitySet();
    for (Definition definition : statement.definitions()) {
      collect(definition.body().root(), found, seen);
    }
    for (Relation root : statement.roots()) {
      collect(root, found, seen);
    }
    for (Expr expr : statement.writtenExpressions()) {
      collect(expr, found, seen);
    }
    return found;
  }

  /**
   * The operators at and beneath {@code root}, inputs first. It enters subqueries, but not the
   * bodies of CTEs and views.
   */
  public static List<Relation> beneath(Relation root) {
    List<Relation> found = new ArrayList<>();
    collect(root, found, identitySet());
    return found;
  }

  /** The same, with the bodies of the CTEs and views that they read, in no set order. */
  public static List<Relation> throughDefinitions(Relation root) {
    List<Relation> found = new ArrayList<>();
    Set<Relation> seen = identitySet();
    collect(root, found, seen);
    for (int i = 0; i < found.size(); i++) {
      if (found.get(i) instanceof Relation.Use use) {
        collect(use.definition().body().root(), found, seen);
      }
    }
    return found;
  }

  /** The parameters that these operators read. */
  public static List<Expr.Parameter> parameters(List<Relation> relations) {
    List<Expr.Parameter> found = new ArrayList<>(0);
    for (Relation relation : relations) {
      found.addAll(Exprs.all(Expr.Parameter.class, expressions(relation)));
    }
    return found;
  }

  public static <T extends Relation> List<T> only(Class<T> type, List<Relation> relations) {
    List<T> found = new ArrayList<>();
    for (Relation relation : relations) {
      if (type.isInstance(relation)) {
        found.add(type.cast(relation));
      }
    }
    return found;
  }

  private static void collect(Relation relation, List<Relation> found, Set<Relation> seen) {
    if (!seen.add(relation)) {
      return;
    }
    for (Relation input : relation.inputs()) {
      collect(input, found, seen);
    }
    for (Expr expr : expressions(relation)) {
      collect(expr, found, seen);
    }
    found.add(relation);
  }

  private static void collect(Expr expr, List<Relation> found, Set<Relation> seen) {
    if (expr instanceof Expr.Subquery subquery) {
      collect(subquery.query().root(), found, seen);
    } else if (expr instanceof Expr.Compare compare) {
      collect(compare.left(), found, seen);
      collect(compare.right(), found, seen);
      return;
    } else if (Exprs.isLeaf(expr)) {
      return;
    }
    List<Expr> children = Exprs.children(expr);
    for (int i = 0; i < children.size(); i++) {
      collect(children.get(i), found, seen);
    }
  }

  /** The expressions that this operator itself evaluates. */
  public static List<Expr> expressions(Relation relation) {
    List<Expr> all = new ArrayList<>();
    if (relation instanceof Relation.Filter filter) {
      all.add(filter.condition());
    } else if (relation instanceof Relation.Join join) {
      addPresent(join.condition(), all);
    } else if (relation instanceof Relation.Project project) {
      addComputed(project.outputs(), all);
    } else if (relation instanceof Relation.Aggregate aggregate) {
      addComputed(aggregate.keys(), all);
      for (Relation.Aggregate.Call call : aggregate.calls()) {
        all.addAll(expressions(call));
      }
    } else if (relation instanceof Relation.Window window) {
      for (Relation.Window.Call call : window.calls()) {
        all.addAll(expressions(call));
      }
    } else if (relation instanceof Relation.Sort sort) {
      addKeys(sort.keys(), all);
    } else if (relation instanceof Relation.Distinct distinct) {
      all.addAll(distinct.on());
    } else if (relation instanceof Relation.Limit limit) {
      addPresent(limit.count(), all);
      addPresent(limit.offset(), all);
    } else if (relation instanceof Relation.Values values) {
      for (List<Expr> row : values.rows()) {
        all.addAll(row);
      }
    } else if (relation instanceof Relation.Generate generate) {
      all.addAll(generate.arguments());
    } else if (relation instanceof Relation.Reshape reshape) {
      for (Relation.Generated output : reshape.outputs()) {
        all.addAll(output.sources());
      }
      all.addAll(reshape.conditions());
    }
    return all;
  }

  public static List<Expr> expressions(Relation.Aggregate.Call call) {
    List<Expr> all = new ArrayList<>(call.arguments());
    addPresent(call.filter(), all);
    addKeys(call.order(), all);
    return all;
  }

  public static List<Expr> expressions(Relation.Window.Call call) {
    List<Expr> all = new ArrayList<>(call.arguments());
    addKeys(call.withinGroup(), all);
    addPresent(call.filter(), all);
    all.addAll(call.partitionBy());
    addKeys(call.order(), all);
    for (Expr offset : call.frame() == null ? List.<Expr>of() : call.frame().offsets()) {
      if (!(offset instanceof Expr.Literal)) {
        all.add(offset);
      }
    }
    return all;
  }

  private static void addPresent(@Nullable Expr expr, List<Expr> all) {
    if (expr != null) {
      all.add(expr);
    }
  }

  private static void addComputed(List<Relation.Computed> outputs, List<Expr> all) {
    for (Relation.Computed output : outputs) {
      all.add(output.value());
    }
  }

  private static void addKeys(List<SortKey> keys, List<Expr> all) {
    for (SortKey key : keys) {
      all.add(key.value());
    }
  }

  /** The grouping whose results a select list, HAVING or window reads. */
  public static Relation.@Nullable Aggregate aggregateBeneath(Relation relation) {
    if (!(relation instanceof Relation.Project
        || relation instanceof Relation.Filter
        || relation instanceof Relation.Window)) {
      return null;
    }
    Relation input = ((Relation.Unary) relation).input();
    if (input instanceof Relation.Aggregate aggregate) {
      return aggregate;
    }
    return input instanceof Relation.Project ? null : aggregateBeneath(input);
  }

  /** Whether the query groups or numbers its rows, so that no planner merges it into a join. */
  public static boolean readsAllRowsFirst(Relation root) {
    if (root instanceof Relation.SetOperation operation) {
      return !operation.all() || operation.inputs().stream().allMatch(Trees::readsAllRowsFirst);
    }
    return root instanceof Relation.Aggregate
        || root instanceof Relation.Window
        || root instanceof Relation.Distinct
        || (root instanceof Relation.Unary unary && readsAllRowsFirst(unary.input()));
  }

  /** What a tree of joins joins, from left to right; the relation itself if it is no join. */
  public static List<Relation> joinedItems(Relation from) {
    List<Relation> items = new ArrayList<>();
    addJoinedItems(from, items);
    return items;
  }

  private static void addJoinedItems(Relation relation, List<Relation> items) {
    if (relation instanceof Relation.Join join) {
      addJoinedItems(join.left(), items);
      addJoinedItems(join.right(), items);
    } else {
      items.add(relation);
    }
  }

  /** The joins among these that are the root of a tree of joins, in the same order. */
  public static List<Relation.Join> outermostJoins(List<Relation> relations) {
    List<Relation.Join> joins = only(Relation.Join.class, relations);
    Set<Relation> inputs = identitySet();
    for (Relation.Join join : joins) {
      inputs.addAll(join.inputs());
    }
    joins.removeIf(inputs::contains);
    return joins;
  }
}
