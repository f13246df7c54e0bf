package dev.sqlwright.benchmarks.rewrite;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Decomposition;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * One query against its script.
 *
 * @param script the original's own run when there are no stages, since the text is then the same
 */
record Comparison(String name, int stages, Run original, Run script, Rows rows, FactRows facts) {

  enum Rows {
    SAME,
    BOTH_EMPTY,
    DIFFERENT,
    /** The script is the original. */
    UNCHANGED
  }

  /** Times the script and checks its rows. A script that is refused or fails ends the benchmark. */
  static Comparison of(
      Workload.Query query,
      Run original,
      Originals originals,
      Sqlwright sqlwright,
      DecomposeOptions options)
      throws SQLException, IOException {
    Decomposition result = sqlwright.decompose(Input.of(query.sql()), options);
    if (!result.errors().isEmpty()) {
      throw new IllegalStateException(query.name() + ": " + result.errors());
    }
    Stopwatch stopwatch = originals.stopwatch();
    int stages = result.stages().size();
    Run script = stages == 0 ? original : stopwatch.time(result.script());
    Rows rows = Rows.UNCHANGED;
    if (stages > 0) {
      List<String> found = script.rows() == null ? stopwatch.rows(result.script()) : script.rows();
      List<String> expected = originals.rows(query);
      Rows agreed = expected.size() == 1 ? Rows.BOTH_EMPTY : Rows.SAME;
      rows = expected.equals(found) ? agreed : Rows.DIFFERENT;
    }
    try (Connection connection = stopwatch.connect()) {
      return new Comparison(
          query.name(),
          stages,
          original,
          script,
          rows,
          FactRows.count(connection, query.sql(), result));
    }
  }

  double speedUp() {
    return original.seconds() / script.seconds();
  }
}
