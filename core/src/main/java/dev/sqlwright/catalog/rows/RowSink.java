package dev.sqlwright.catalog.rows;

/** Receives the rows of a file, and what is wrong with the others. */
public interface RowSink {
  void row(Row row);

  /**
   * A row that could not be read.
   *
   * @param line 0 when the problem concerns the whole file
   */
  void problem(int line, String message);
}
