package dev.sqlwright.facts.expression;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.View;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.facts.relation.DeclaredKeys;
import dev.sqlwright.facts.relation.UniqueKeys;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Whether a part of a statement gives the same result each time that it is evaluated. */
public final class Determinism {
  /** From the most freedom to the least. */
  private enum Level {
    /** Two copies give the same rows. */
    REPEATABLE,
    /** The order of rows decides, as among ties under LIMIT, so it may be moved but not copied. */
    ORDER_DECIDES,
    VOLATILE;

    Level or(Level other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  private final IdentityHashMap<Relation, Level> known = new IdentityHashMap<>();
  private final UniqueKeys keys = new UniqueKeys(DeclaredKeys.NONE);

  private final FloatSums floatSums;

  /**
   * @param relations gives every operator of the statement
   */
  public Determinism(Supplier<List<Relation>> relations) {
    floatSums = new FloatSums(relations);
  }

  /** Whether it may be evaluated for other rows, or for fewer. An unknown function may not. */
  public boolean isMovable(Expr expr) {
    return of(expr) != Level.VOLATILE;
  }

  public boolean isMovable(Relation relation) {
    return of(relation) != Level.VOLATILE;
  }

  /** Whether two copies of it in one statement agree. */
  public boolean isRepeatable(Expr expr) {
    return of(expr) == Level.REPEATABLE;
  }

  public boolean isRepeatable(Relation relation) {
    return of(relation) == Level.REPEATABLE;
  }

  private Level of(Expr expr) {
    Level level = Level.REPEATABLE;
    if (expr instanceof Expr.Subquery subquery) {
      level = of(subquery.query().root());
    } else if (expr instanceof Expr.Call call && isVolatile(call)) {
      return Level.VOLATILE;
    }
    for (Expr child : Exprs.children(expr)) {
      level = level.or(of(child));
    }
    return level;
  }

  private static boolean isVolatile(Expr.Call call) {
    FunctionTraits traits = Functions.of(call.name());
    return traits.kind() != FunctionTraits.Kind.SCALAR
        || (traits.mayBeVolatile() && !call.has(Property.STATEMENT_CLOCK));
  }

  private Level of(Relation relation) {
    Level level = known.get(relation);
    if (level == null) {
      level = own(relation);
      for (Relation input : relation.inputs()) {
        level = level.or(of(input));
      }
      for (Expr expr : Trees.expressions(relation)) {
        level = level.or(of(expr));
      }
      known.put(relation, level);
    }
    return level;
  }

  private Level own(Relation relation) {
    if (relation instanceof Relation.Use use) {
      return of(use.definition().body().root());
    } else if (relation instanceof Relation.Generate generate) {
      return Functions.of(generate.function()).known() ? Level.REPEATABLE : Level.VOLATILE;
    } else if (relation instanceof Relation.Reshape || relation instanceof Relation.WorkingTable) {
      return Level.VOLATILE;
    }
    return tiesDecide(relation) || floatSums.hasTestedSum(relation)
        ? Level.ORDER_DECIDES
        : Level.REPEATABLE;
  }

  private boolean mayHaveTies(Relation.Window window, Relation.Window.Call call) {
    List<Column> sortedBy =
        Stream.concat(call.partitionBy().stream(), call.order().stream().map(SortKey::value))
            .map(Exprs::asColumn)
            .filter(Objects::nonNull)
            .toList();
    return !keys.isUniqueOn(window.input(), sortedBy);
  }

  private boolean tiesDecide(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      View view = scan.table().view();
      return !scan.reference().plain() || (view != null && !view.materialized());
    } else if (relation instanceof Relation.Aggregate aggregate) {
      return aggregate.calls().stream().anyMatch(call -> !call.has(Property.ORDER_FREE));
    } else if (relation instanceof Relation.Window window) {
      return window.calls().stream()
          .anyMatch(
              call ->
                  !call.has(Property.ORDER_FREE)
                      || (call.frame() != null && mayHaveTies(window, call)));
    }
    return relation instanceof Relation.Limit
        || (relation instanceof Relation.Distinct distinct && !distinct.on().isEmpty());
  }
}
