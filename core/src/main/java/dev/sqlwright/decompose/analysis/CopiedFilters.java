package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.date.PeriodFilter;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.InLists;
import dev.sqlwright.facts.pushdown.OneRowInputs;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.sql.FilterWriter;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is proved of the rows of each scan or use, as far as a stage may hold it. */
public final class CopiedFilters {
  private final Facts facts;
  private final StageSafety safety;

  /** Only asked whether it can write a filter, so any query will do. */
  private final FilterWriter writer;

  private final IdentityHashMap<Relation, List<Expr>> known = new IdentityHashMap<>();

  private final IdentityHashMap<Relation, Relation> applied = new IdentityHashMap<>();

  CopiedFilters(Facts facts, StageSafety safety, SqlWriter sql) {
    this.facts = facts;
    this.safety = safety;
    writer = sql.filters(query -> "");
  }

  public List<Expr> of(Relation relation) {
    List<Expr> condition = known.get(relation);
    if (condition == null) {
      condition =
          Conditions.weaken(
              facts.restrictionsWithKeys().proved(relation),
              atom -> forZoneMaps(relation, OneRowInputs.inline(atom)));
      condition = Conditions.weaken(condition, this::copy);
      condition.removeIf(term -> keepsEveryRow(relation, term));
      if (condition.stream().anyMatch(Conditions::isFalse)) {
        condition.removeIf(term -> !Conditions.isFalse(term));
      }
      known.put(relation, condition);
    }
    return condition;
  }

  /** The relation under those terms that read no query. It is kept, and so is estimated once. */
  public Relation applied(Relation relation) {
    return applied.computeIfAbsent(
        relation,
        rows -> {
          List<Expr> terms = new ArrayList<>(of(rows));
          terms.removeIf(Exprs::readsAQuery);
          return terms.isEmpty()
              ? rows
              : new Relation.Filter(
                  rows, Exprs.and(terms, rows.span()), Relation.Filter.Clause.WHERE, rows.span());
        });
  }

  /** The terms that a stage of a query's rows can hold, when it has only these columns. */
  List<Expr> onColumns(Relation rows, Collection<Column> stored) {
    Set<Column> columns = new HashSet<>(stored);
    // A test of such a column would sink below the filters that keep it from failing.
    columns.removeIf(facts.fallibleColumns()::contains);
    return Conditions.weaken(
        Conditions.about(of(rows), columns::contains),
        atom -> Exprs.readsAQuery(atom) ? null : atom);
  }

  /** Why the filter cannot be copied; null when it can. */
  public StageSafety.@Nullable Objection objection(Expr atom) {
    return objection(atom, infallible(atom));
  }

  private StageSafety.@Nullable Objection objection(Expr atom, Expr copy) {
    if (!facts.dialect().has(Capability.DISTRIBUTION_KEYS)
        && Exprs.any(copy, InLists::dependsOnItsPlace)) {
      return StageSafety.Objection.MIXED_LIST;
    }
    StageSafety.Objection objection = safety.objection(copy);
    if (objection != null || writer.canWrite(copy)) {
      return objection;
    }
    return Exprs.readsAQuery(atom) ? StageSafety.Objection.SUBQUERY : StageSafety.Objection.FORM;
  }

  private @Nullable Expr copy(Expr atom) {
    Expr copy = infallible(atom);
    return objection(atom, copy) == null ? copy : null;
  }

  /**
   * Integer arithmetic is widened. {@code x >= (SELECT ...)} fails on a second row, so it becomes
   * {@code x >= ANY (SELECT ...)}.
   */
  private static Expr infallible(Expr atom) {
    if (atom instanceof Expr.Compare compare) {
      Expr any = any(compare.left(), compare.operator(), compare.right(), atom);
      any =
          any != null
              ? any
              : any(compare.right(), compare.operator().mirrored(), compare.left(), atom);
      return Failures.widen(any != null ? any : atom);
    }
    return Failures.widen(atom);
  }

  private static @Nullable Expr any(Expr value, Comparison operator, Expr other, Expr atom) {
    SqlType type = other.type();
    boolean bound =
        operator.mirrored() != operator
            && (type.isNumber() || type.isDateOrTimestamp())
            && !value.type().isText();
    return (bound || operator == Comparison.EQUAL)
            && other instanceof Expr.Subquery query
            && query.kind() == Expr.Subquery.Kind.SCALAR
            && Failures.canFail(query)
        ? new Expr.Subquery(
            Expr.Subquery.Kind.ANY,
            List.of(value),
            operator,
            query.query(),
            query.outerColumns(),
            Expr.BOOLEAN,
            atom.span())
        : null;
  }

  private static Expr forZoneMaps(Relation relation, Expr atom) {
    Expr bounds = PeriodFilter.asBounds(atom);
    if (bounds == null || !(relation instanceof Relation.Scan scan)) {
      return atom;
    }
    return scan.table().external() || readsSortKey(bounds, scan.table().layout().sortKeys())
        ? bounds
        : atom;
  }

  public static boolean readsSortKey(Expr term, List<String> sortKeys) {
    return Exprs.columns(term).stream()
        .anyMatch(column -> sortKeys.stream().anyMatch(column.name()::equalsIgnoreCase));
  }

  private boolean keepsEveryRow(Relation relation, Expr term) {
    return (Failures.isConstant(term) && !Conditions.isFalse(term))
        || (term instanceof Expr.IsNull test
            && test.negated()
            && facts.nullability().of(relation, test.value()) == Nullability.NOT_NULL);
  }
}
