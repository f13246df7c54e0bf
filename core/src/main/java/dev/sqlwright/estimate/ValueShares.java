package dev.sqlwright.estimate;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.ValueStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The share of a column's rows that hold a value or lie in a range. NaN means unknown. */
final class ValueShares {
  private final boolean text;
  private final double nullShare;

  /** By trimmed text, or else by number or day. */
  private final Map<Object, Double> common = new HashMap<>();

  private final double[] bounds;

  /** The share of the rows that are neither NULL nor hold a common value. */
  private final double rest;

  /** The share of one value that is not common: 0 when the statistics list every value. */
  private final double uncommon;

  private ValueShares(ValueStatistics values, boolean text, double distinct) {
    this.text = text;
    nullShare = values.nullShare();
    double left = 1 - nullShare;
    for (int i = 0; i < values.common().size(); i++) {
      common.merge(key(values.common().get(i)), values.commonShares().get(i), Double::sum);
      left -= values.commonShares().get(i);
    }
    left = Math.max(0, left);
    List<String> written = values.bounds();
    double others = distinct - values.common().size();
    if (others <= written.size()) {
      // So few values are left that the bounds are all of them.
      for (String bound : written) {
        common.merge(key(bound), left / written.size(), Double::sum);
      }
      written = List.of();
      left = 0;
    }
    rest = left;
    uncommon = left == 0 ? 0 : left / others;
    bounds = written.stream().mapToDouble(Constants::value).toArray();
  }

  /** Null for a type whose values we cannot compare. */
  static @Nullable ValueShares of(ValueStatistics values, SqlType type, double distinct) {
    return type.isText() || type.isNumber() || type.isDateOrTimestamp()
        ? new ValueShares(values, type.isText(), distinct)
        : null;
  }

  private Object key(String value) {
    return text ? value.stripTrailing() : Double.valueOf(Constants.value(value));
  }

  double nulls() {
    return nullShare;
  }

  double equalTo(Expr constant) {
    if (text) {
      return constant instanceof Expr.Literal literal
          ? common.getOrDefault(key(literal.value()), uncommon)
          : Double.NaN;
    }
    double value = Constants.fixed(constant);
    if (Double.isNaN(value)) {
      return value;
    }
    // Numbers and dates grow after the statistics were gathered.
    return common.getOrDefault(value, uncommon == 0 && value > greatest() ? Double.NaN : uncommon);
  }

  /** Both ends are included. */
  double between(double low, double high) {
    if (text || Double.isNaN(low) || Double.isNaN(high) || low > greatest()) {
      return Double.NaN;
    }
    double share = rest == 0 ? 0 : rest * (below(high) - below(low));
    for (Map.Entry<Object, Double> entry : common.entrySet()) {
      double value = (Double) entry.getKey();
      share += value >= low && value <= high ? entry.getValue() : 0;
    }
    return Math.max(share, uncommon);
  }

  /** The part of the histogram that lies below {@code value}. */
  private double below(double value) {
    if (bounds.length < 2) {
      return Double.NaN;
    }
    for (int i = 1; i < bounds.length; i++) {
      if (value < bounds[i]) {
        double within = Math.max(0, (value - bounds[i - 1]) / (bounds[i] - bounds[i - 1]));
        return (i - 1 + within) / (bounds.length - 1);
      }
    }
    return 1;
  }

  double least() {
    return -extreme(-1);
  }

  double greatest() {
    return extreme(1);
  }

  private double extreme(int sign) {
    double most = text ? Double.NaN : Double.NEGATIVE_INFINITY;
    for (double bound : bounds) {
      most = Math.max(most, sign * bound);
    }
    for (Object value : common.keySet()) {
      most = value instanceof Double number ? Math.max(most, sign * number) : most;
    }
    return most;
  }
}
