package dev.sqlwright.api.scancost;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one statement scans of one table. Null means unknown.
 *
 * @param columns those that the result depends on; {@code *} stands for columns that the catalog
 *     does not list
 * @param totalColumns how many the table has
 * @param bytesPerRow of the columns used, before compression
 * @param rowShare {@code bytesPerRow} over the size of a whole row
 * @param rows in the whole table
 * @param partitionShare the share of the rows that lie in the partitions read
 * @param rewrittenBytes what an UPDATE, DELETE or MERGE pays for its target; part of {@code bytes}
 */
public record TableCost(
    String table,
    List<String> columns,
    @Nullable Integer totalColumns,
    @Nullable Long bytesPerRow,
    @Nullable Double rowShare,
    @Nullable Long rows,
    Partitions partitions,
    double partitionShare,
    @Nullable Long rewrittenBytes,
    @Nullable Long bytes,
    String file,
    int line) {

  /** Whether partitions were pruned, in the scan of the table that prunes least. */
  public enum Partitions {
    /** The table is not known to be partitioned. */
    NONE,
    /** Nothing restricts any partition column. */
    UNRESTRICTED,
    /** The only filter is inside a function that the engine cannot, or may not, prune through. */
    NOT_PRUNED,
    PRUNED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
