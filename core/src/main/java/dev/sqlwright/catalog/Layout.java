package dev.sqlwright.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table is stored.
 *
 * @param auto whether Redshift chose the style, and so may change it
 * @param sortKeys the sort key, or the clustering columns of other engines
 */
public record Layout(
    DistStyle distStyle,
    boolean auto,
    @Nullable String distKey,
    List<String> sortKeys,
    boolean interleaved,
    List<String> partitionColumns) {

  public static final Layout UNKNOWN =
      new Layout(DistStyle.UNKNOWN, false, null, List.of(), false, List.of());

  public enum DistStyle {
    EVEN,
    KEY,
    ALL,
    UNKNOWN
  }
}
