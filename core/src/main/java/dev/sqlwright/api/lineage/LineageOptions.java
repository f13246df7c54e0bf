package dev.sqlwright.api.lineage;

import org.jspecify.annotations.Nullable;

/**
 * How to read the inputs, and which part of their lineage to report.
 *
 * @param tableFromFileName a file's last bare SELECT writes the table named after the file
 * @param column only columns of this name, which may be qualified
 * @param upstream only this table and what feeds it
 * @param downstream only this table and what it feeds
 * @param depth how many edges to follow from those tables or, without either, from the roots
 */
public record LineageOptions(
    boolean tableFromFileName,
    @Nullable String column,
    @Nullable String upstream,
    @Nullable String downstream,
    int depth) {

  public static final LineageOptions DEFAULT =
      new LineageOptions(false, null, null, null, Integer.MAX_VALUE);

  public LineageOptions {
    if (depth < 0) {
      throw new IllegalArgumentException("depth must not be negative: " + depth);
    }
  }

  public LineageOptions withTableFromFileName(boolean changed) {
    return new LineageOptions(changed, column, upstream, downstream, depth);
  }

  public LineageOptions withColumn(@Nullable String changed) {
    return new LineageOptions(tableFromFileName, changed, upstream, downstream, depth);
  }

  public LineageOptions withUpstream(@Nullable String changed) {
    return new LineageOptions(tableFromFileName, column, changed, downstream, depth);
  }

  public LineageOptions withDownstream(@Nullable String changed) {
    return new LineageOptions(tableFromFileName, column, upstream, changed, depth);
  }

  public LineageOptions withDepth(int changed) {
    return new LineageOptions(tableFromFileName, column, upstream, downstream, changed);
  }
}
