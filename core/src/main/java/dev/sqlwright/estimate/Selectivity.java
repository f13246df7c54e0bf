package dev.sqlwright.estimate;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The share of rows that conditions keep, taking different columns to be independent. */
final class Selectivity {
  private final ColumnStatistics statistics;
  private final IdentityHashMap<Expr, Double> known = new IdentityHashMap<>();

  Selectivity(ColumnStatistics statistics) {
    this.statistics = statistics;
  }

  /** The bounds that some conjuncts put on one column. */
  private static final class Range {
    @Nullable Expr low;
    @Nullable Expr high;
    boolean includesLow;
    boolean includesHigh;
  }

  double of(List<Expr> conjuncts) {
    return given(conjuncts, Map.of());
  }

  /**
   * @param before what earlier filters on a column have kept. These are taken to narrow it further.
   */
  double given(List<Expr> conjuncts, Map<Column, Double> before) {
    Map<Column, Double> byColumn = new LinkedHashMap<>();
    double share = split(conjuncts, byColumn);
    for (Map.Entry<Column, Double> entry : byColumn.entrySet()) {
      double earlier = statistics.lookUp(entry.getKey(), before);
      share *= entry.getValue() < earlier ? entry.getValue() / earlier : 1;
    }
    return share;
  }

  /** What the conjuncts that test one column alone keep, for each such column. */
  Map<Column, Double> byColumn(List<Expr> conjuncts) {
    Map<Column, Double> byColumn = new LinkedHashMap<>();
    split(conjuncts, byColumn);
    return byColumn;
  }

  /**
   * Fills in {@code byColumn}, and gives the share of the other conjuncts. Tests of one column
   * mostly repeat each other, so only the narrowest counts.
   */
  private double split(List<Expr> conjuncts, Map<Column, Double> byColumn) {
    double share = 1;
    Map<Column, Range> ranges = new LinkedHashMap<>();
    for (Expr conjunct : conjuncts) {
      if (addBound(Exprs.likely(conjunct), ranges)) {
        continue;
      }
      Set<Column> columns = Exprs.columns(conjunct);
      if (columns.size() == 1) {
        byColumn.merge(columns.iterator().next(), of(conjunct), Math::min);
      } else {
        share *= of(conjunct);
      }
    }
    ranges.forEach((column, range) -> byColumn.merge(column, of(column, range), Math::min));
    return share;
  }

  private static boolean addBound(Expr conjunct, Map<Column, Range> ranges) {
    if (conjunct instanceof Expr.Between between && !between.negated()) {
      return addBound(between.value(), Comparison.GREATER_OR_EQUAL, between.low(), ranges)
          && addBound(between.value(), Comparison.LESS_OR_EQUAL, between.high(), ranges);
    }
    return conjunct instanceof Expr.Compare compare
        && (addBound(compare.left(), compare.operator(), compare.right(), ranges)
            || addBound(compare.right(), compare.operator().mirrored(), compare.left(), ranges));
  }

  private static boolean addBound(
      Expr value, Comparison operator, Expr bound, Map<Column, Range> ranges) {
    boolean low = operator == Comparison.GREATER || operator == Comparison.GREATER_OR_EQUAL;
    boolean high = operator == Comparison.LESS || operator == Comparison.LESS_OR_EQUAL;
    Column column = Exprs.asColumn(uncast(value));
    if (column == null || !(low || high) || !Exprs.columns(bound).isEmpty()) {
      return false;
    }
    Range range = ranges.computeIfAbsent(column, unused -> new Range());
    if (low) {
      range.low = bound;
      range.includesLow = operator == Comparison.GREATER_OR_EQUAL;
    } else {
      range.high = bound;
      range.includesHigh = operator == Comparison.LESS_OR_EQUAL;
    }
    return true;
  }

  private static Expr uncast(Expr expr) {
    return Exprs.likely(expr) instanceof Expr.Cast cast ? uncast(cast.value()) : Exprs.likely(expr);
  }

  private double of(Column column, Range range) {
    Expr low = range.low;
    Expr high = range.high;
    double measured = measured(column, range);
    if (!Double.isNaN(measured)) {
      return measured;
    } else if (low == null) {
      return Assumptions.OPEN_RANGE;
    }
    double width = high == null ? Constants.daysAgo(low) : Constants.distance(low, high);
    double values = statistics.distinct(column);
    boolean discrete = isDiscrete(column.type());
    if (Constants.isTime(low) && !(discrete && values > 0)) {
      values = Assumptions.DAYS_IN_A_TABLE;
    } else if (!discrete) {
      values = Double.NaN;
    }
    double share = (width + (discrete && range.includesHigh ? 1 : 0)) / values;
    if (share > 0) {
      return Math.min(1, share);
    }
    return high == null ? Assumptions.OPEN_RANGE : Assumptions.CLOSED_RANGE;
  }

  private static boolean isDiscrete(SqlType type) {
    return type.kind() == SqlType.Kind.DATE || (type.isExactNumber() && type.scale() == 0);
  }

  private double measured(Column column, Range range) {
    ValueShares shares = statistics.shares(column);
    if (shares == null) {
      return Double.NaN;
    }
    double low = range.low == null ? Double.NEGATIVE_INFINITY : Constants.fixed(range.low);
    double high = range.high == null ? Double.POSITIVE_INFINITY : Constants.fixed(range.high);
    return shares.between(
        range.includesLow ? low : Math.nextUp(low),
        range.includesHigh ? high : Math.nextDown(high));
  }

  /** The share of rows in which {@code value} is one of {@code constants}, by its statistics. */
  private double measured(Expr value, List<Expr> constants) {
    ValueShares shares = statistics.shares(value);
    if (shares == null) {
      return Double.NaN;
    }
    double share = 0;
    for (Expr constant : constants) {
      share += shares.equalTo(constant);
    }
    return Math.min(1, share);
  }

  private double of(Expr condition) {
    Double share = known.get(condition);
    if (share == null) {
      share = compute(Exprs.likely(condition));
      known.put(condition, share);
    }
    return share;
  }

  private double compute(Expr condition) {
    if (condition instanceof Expr.And) {
      return of(Exprs.conjuncts(condition));
    } else if (condition instanceof Expr.Or) {
      double missed = 1;
      double sum = 0;
      for (Expr arm : Exprs.disjuncts(condition)) {
        double share = of(Exprs.conjuncts(arm));
        missed *= 1 - share;
        sum += share;
      }
      // Arms on one column name different values, and with statistics their shares can be added.
      Set<Column> columns = Exprs.columns(condition);
      boolean apart = columns.size() == 1 && statistics.distinct(columns.iterator().next()) > 0;
      return apart ? Math.min(1, sum) : 1 - missed;
    } else if (condition instanceof Expr.Not not) {
      return negatedIf(true, of(Exprs.conjuncts(not.operand())));
    } else if (condition instanceof Expr.Compare compare) {
      return switch (compare.operator()) {
        case EQUAL, NOT_DISTINCT -> equality(compare);
        case NOT_EQUAL, DISTINCT -> negatedIf(true, equality(compare));
        case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> Assumptions.OPEN_RANGE;
      };
    } else if (condition instanceof Expr.InList in) {
      double measured = measured(in.value(), in.items());
      if (!Double.isNaN(measured)) {
        return negatedIf(in.negated(), measured);
      }
      double values = statistics.distinct(in.value());
      int items = in.items().size();
      double share =
          Double.isNaN(values)
              ? Math.min(Assumptions.OTHER_CONDITION, items * Assumptions.EQUALS)
              : Math.min(1, items / values);
      return negatedIf(in.negated(), share);
    } else if (condition instanceof Expr.Between between) {
      return negatedIf(between.negated(), Assumptions.CLOSED_RANGE);
    } else if (condition instanceof Expr.IsNull isNull) {
      ValueShares shares = statistics.shares(isNull.value());
      return negatedIf(isNull.negated(), shares == null ? Assumptions.IS_NULL : shares.nulls());
    } else if (condition instanceof Expr.Literal literal) {
      return literal.value().equals("true") ? 1 : 0;
    } else if (condition instanceof Expr.Call call && call.name().endsWith("like")) {
      return Assumptions.LIKE;
    }
    return Assumptions.OTHER_CONDITION;
  }

  private double equality(Expr.Compare compare) {
    double measured = measured(compare.left(), List.of(compare.right()));
    measured =
        Double.isNaN(measured) ? measured(compare.right(), List.of(compare.left())) : measured;
    if (!Double.isNaN(measured)) {
      return measured;
    }
    double values =
        Math.max(statistics.distinct(compare.left()), statistics.distinct(compare.right()));
    return Double.isNaN(values) ? Assumptions.EQUALS : 1 / values;
  }

  /** An estimate is never sure enough that its opposite should keep nothing. */
  private static double negatedIf(boolean negated, double share) {
    return negated ? Math.max(Assumptions.EQUALS, 1 - share) : share;
  }
}
