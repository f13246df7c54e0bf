package dev.sqlwright.facts.relation;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.facts.condition.NullRejection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether a value can be NULL in a relation's output. An outer join or a filter changes that. */
public final class NullableColumns {
  private final IdentityHashMap<Relation, Map<Column, Nullability>> known = new IdentityHashMap<>();

  public NullableColumns() {}

  public Nullability of(Relation relation, Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return of(relation, ref.column());
    } else if (expr instanceof Expr.Literal literal) {
      return literal.kind() == Expr.Literal.Kind.NULL ? Nullability.NULLABLE : Nullability.NOT_NULL;
    } else if (expr instanceof Expr.IsNull || expr instanceof Expr.Keyword) {
      return Nullability.NOT_NULL;
    } else if (expr instanceof Expr.Call call && NullRejection.isCoalesce(call)) {
      Nullability all = Nullability.NULLABLE;
      for (Expr argument : call.arguments()) {
        all = all.both(of(relation, argument));
      }
      return all;
    } else if (Exprs.children(expr).stream()
        .anyMatch(operand -> operand.type().kind() == SqlType.Kind.DOCUMENT)) {
      // Redshift gives NULL for a cast or a sum of a SUPER value that is of another type.
      return Nullability.UNKNOWN;
    } else if (expr instanceof Expr.Cast cast && !cast.lenient()) {
      Nullability value = of(relation, cast.value());
      return alwaysGivesValue(cast) ? value : value.either(Nullability.UNKNOWN);
    } else if (expr instanceof Expr.Call call && Functions.of(call.name()).strict()) {
      Nullability any = Nullability.NOT_NULL;
      for (Expr argument : call.arguments()) {
        any = any.either(of(relation, argument));
      }
      // Some functions give NULL for other reasons too, and so does the sum of two closed paths.
      return call.isArithmetic()
              && call.arguments().stream().noneMatch(NullableColumns::hasUnknownOperators)
          ? any
          : any.either(Nullability.UNKNOWN);
    }
    return Nullability.UNKNOWN;
  }

  /** PostgreSQL's infinite timestamps have no time of day, and a user's cast may give anything. */
  private static boolean alwaysGivesValue(Expr.Cast cast) {
    SqlType from = cast.value().type();
    SqlType to = cast.type();
    if (to.isText() || from.isText() || cast.value() instanceof Expr.Literal) {
      return true;
    }
    return !hasUnknownOperators(cast.value())
        && !hasUnknownOperators(cast)
        && (to.kind() != SqlType.Kind.TIME || from.kind() == SqlType.Kind.TIME);
  }

  /**
   * Whether its type is a rare one, a user's own or not known. A bare string takes its neighbour's.
   */
  private static boolean hasUnknownOperators(Expr value) {
    SqlType type = value.type();
    return (type.kind() == SqlType.Kind.OTHER && !type.isUuid())
        || (type.kind() == SqlType.Kind.UNKNOWN && !(value instanceof Expr.Literal));
  }

  public Nullability of(Relation relation, Column column) {
    Map<Column, Nullability> columns = known.computeIfAbsent(relation, r -> new HashMap<>());
    Nullability found = columns.get(column);
    if (found == null) {
      found = derive(relation, column);
      if (column.type().isSuper()) {
        found = found.either(Nullability.UNKNOWN);
      }
      columns.put(column, found);
    }
    return found;
  }

  private Nullability derive(Relation relation, Column column) {
    if (relation instanceof Relation.Scan scan) {
      TableColumn declared =
          scan.columns().contains(column) ? scan.table().column(column.name()) : null;
      if (declared == null || !scan.table().declaresNulls()) {
        return declared != null && declared.notNull() ? Nullability.NOT_NULL : Nullability.UNKNOWN;
      }
      return declared.notNull() ? Nullability.NOT_NULL : Nullability.NULLABLE;
    } else if (relation instanceof Relation.Use use) {
      for (Relation.Renamed output : use.outputs()) {
        if (output.column() == column) {
          return of(use.definition().body().root(), output.source());
        }
      }
    } else if (relation instanceof Relation.Filter filter) {
      return NullRejection.rejects(filter.condition(), c -> c == column)
          ? Nullability.NOT_NULL
          : of(filter.input(), column);
    } else if (relation instanceof Relation.Join join) {
      return inJoin(join, column);
    } else if (relation instanceof Relation.Project project) {
      return computed(project.outputs(), project.input(), column);
    } else if (relation instanceof Relation.Aggregate aggregate) {
      return inAggregate(aggregate, column);
    } else if (relation instanceof Relation.SetOperation operation) {
      return inBranches(operation, column);
    } else if (relation instanceof Relation.Unary unary && !(unary instanceof Relation.Reshape)) {
      return of(unary.input(), column);
    }
    return Nullability.UNKNOWN;
  }

  private Nullability computed(List<Relation.Computed> outputs, Relation input, Column column) {
    for (Relation.Computed output : outputs) {
      if (output.column() == column) {
        return of(input, output.value());
      }
    }
    return Nullability.UNKNOWN;
  }

  private Nullability inJoin(Relation.Join join, Column column) {
    boolean onRight = join.right().columns().contains(column);
    Relation.Join.Kind kind = join.kind();
    if (kind == Relation.Join.Kind.FULL
        || kind == (onRight ? Relation.Join.Kind.LEFT : Relation.Join.Kind.RIGHT)) {
      return Nullability.NULLABLE;
    }
    if (kind == Relation.Join.Kind.INNER
        && join.condition() != null
        && NullRejection.rejects(join.condition(), c -> c == column)) {
      return Nullability.NOT_NULL;
    }
    return of(onRight ? join.right() : join.left(), column);
  }

  private Nullability inAggregate(Relation.Aggregate aggregate, Column column) {
    for (Relation.Aggregate.Call call : aggregate.calls()) {
      if (call.column() == column) {
        return call.has(Property.COUNTS) ? Nullability.NOT_NULL : Nullability.UNKNOWN;
      }
    }
    for (List<Column> set : aggregate.sets()) {
      if (!set.contains(column)) {
        return Nullability.NULLABLE;
      }
    }
    return computed(aggregate.keys(), aggregate.input(), column);
  }

  private Nullability inBranches(Relation.SetOperation operation, Column column) {
    int at = operation.columns().indexOf(column);
    if (at < 0) {
      return Nullability.UNKNOWN;
    }
    List<Optional<Column>> sources = operation.outputs().get(at).sources();
    Nullability all = Nullability.UNKNOWN;
    for (int i = 0; i < sources.size(); i++) {
      Relation branch = operation.branches().get(i).root();
      Nullability one = sources.get(i).map(c -> of(branch, c)).orElse(Nullability.UNKNOWN);
      all =
          i == 0
              ? one
              : switch (operation.operator()) {
                case UNION -> all.either(one);
                case INTERSECT -> all.both(one);
                case EXCEPT -> all;
              };
    }
    return all;
  }
}
