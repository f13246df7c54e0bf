package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.Collation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.relation.Origins;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Tells whether a temp table can hold the columns of a subquery or CTE. */
final class StorableColumns {
  private static final Set<Builtin> MAKE_JSON =
      Set.of(Builtin.ROW_TO_JSON, Builtin.TO_JSON, Builtin.TO_JSONB);

  private final Analysis analysis;
  private final Map<Column, Boolean> untyped = new HashMap<>();
  private final Map<Column, Boolean> records = new HashMap<>();
  private final Map<Column, Set<Collation>> collations = new HashMap<>();

  StorableColumns(Analysis analysis) {
    this.analysis = analysis;
  }

  /** Whether a temp table can have these columns, under their names. */
  boolean fitATable(List<Column> columns) {
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (column.isRest()
          || StageableInputs.isSystemColumn(column)
          || column.type().kind() == SqlType.Kind.STRUCT
          || !names.add(column.name().toLowerCase(Locale.ROOT))
          || (analysis.pruning().isNeeded(column) && !hasColumnType(column))) {
        return false;
      }
    }
    return true;
  }

  private boolean hasColumnType(Column column) {
    return analysis.hasKeys()
        ? !isUntyped(column)
        : !mayHoldRecord(column) && collationsOf(column).size() < 2;
  }

  /** Redshift stores a bare string or NULL with the type "unknown", which later steps reject. */
  private boolean isUntyped(Column column) {
    return remembered(untyped, column, this::copiesBareConstant);
  }

  private boolean copiesBareConstant(Column column) {
    Origins origins = analysis.facts().origins();
    Expr value =
        origins.producer(column) instanceof Relation.Use
            ? origins.inputs(column).get(0)
            : origins.definition(column);
    if (value instanceof Expr.ColumnRef ref) {
      return isUntyped(ref.column());
    }
    Expr constant =
        value instanceof Expr.Cast cast && cast.type().isText() && cast.type().size() == 0
            ? cast.value()
            : value;
    return constant instanceof Expr.Literal literal
        && (literal.kind() == Expr.Literal.Kind.NULL || literal.kind() == Expr.Literal.Kind.STRING);
  }

  /** PostgreSQL stores no row of an unnamed type, such as {@code (a, b)}, nor an array of them. */
  private boolean mayHoldRecord(Column column) {
    return mayBeRecordType(column.type())
        && !isJsonAggregate(column)
        && remembered(records, column, own -> inputs(own).stream().anyMatch(this::mayHoldRecord));
  }

  private boolean mayHoldRecord(Expr value) {
    if (value instanceof Expr.ColumnRef ref) {
      return mayHoldRecord(ref.column());
    } else if (value instanceof Expr.Call call
        && (call.isRow() || MAKE_JSON.contains(call.builtin()))) {
      return call.isRow();
    }
    return mayBeRecordType(value.type()) && parts(value).stream().anyMatch(this::mayHoldRecord);
  }

  private static boolean mayBeRecordType(SqlType type) {
    return switch (type.kind()) {
      case STRUCT, ARRAY, UNKNOWN -> true;
      default -> false;
    };
  }

  private boolean isJsonAggregate(Column column) {
    return analysis.facts().origins().producer(column) instanceof Relation.Aggregate aggregate
        && aggregate.calls().stream()
            .anyMatch(
                call -> call.column() == column && call.is(Builtin.JSON_AGG, Builtin.JSONB_AGG));
  }

  /** Text that is made from text of two collations has none, and a table's column needs one. */
  private Set<Collation> collationsOf(Column column) {
    return hasUnknownCollation(column.type())
        ? remembered(collations, column, own -> collationsOf(inputs(own)))
        : declaredCollation(column.type());
  }

  private Set<Collation> collationsOf(List<Expr> values) {
    Set<Collation> found = new HashSet<>();
    for (Expr value : values) {
      if (value instanceof Expr.ColumnRef ref) {
        found.addAll(collationsOf(ref.column()));
      } else {
        found.addAll(
            hasUnknownCollation(value.type())
                ? collationsOf(parts(value))
                : declaredCollation(value.type()));
      }
    }
    return found;
  }

  private static boolean hasUnknownCollation(SqlType type) {
    return type.kind() == SqlType.Kind.UNKNOWN
        || type.kind() == SqlType.Kind.ARRAY
        || type.collation().equals(Collation.UNKNOWN);
  }

  private static Set<Collation> declaredCollation(SqlType type) {
    return type.collation().isDefault() ? Set.of() : Set.of(type.collation());
  }

  private List<Expr> inputs(Column column) {
    return analysis.facts().origins().inputs(column);
  }

  /** What a value is made from: its operands, or the columns of its subquery. */
  private static List<Expr> parts(Expr value) {
    return value instanceof Expr.Subquery subquery
        ? subquery.query().columns().stream()
            .<Expr>map(column -> new Expr.ColumnRef(column, value.span()))
            .toList()
        : Exprs.children(value);
  }

  /** {@code computeIfAbsent} cannot be entered again by its own function. */
  private static <T> T remembered(Map<Column, T> known, Column column, Function<Column, T> find) {
    T found = known.get(column);
    if (found == null) {
      found = find.apply(column);
      known.put(column, found);
    }
    return found;
  }
}
