package dev.sqlwright.catalog;

import java.util.List;

/**
 * How a column's values are spread, as pg_stats tells it.
 *
 * @param commonShares for each of {@code common}, the share of all rows that hold it
 * @param bounds ascending values that cut the other rows into equal parts
 */
public record ValueStatistics(
    double nullShare, List<String> common, List<Double> commonShares, List<String> bounds) {

  public ValueStatistics {
    common = List.copyOf(common);
    commonShares = List.copyOf(commonShares);
    bounds = List.copyOf(bounds);
    if (common.size() != commonShares.size()) {
      throw new IllegalArgumentException("each common value needs one share");
    }
  }
}
