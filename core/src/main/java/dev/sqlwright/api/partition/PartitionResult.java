package dev.sqlwright.api.partition;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import java.util.List;

/**
 * The scans that break the partition rules.
 *
 * @param notes scans that pass, but whose length could not be checked
 * @param scans how many scans of partitioned tables were checked
 */
public record PartitionResult(
    List<Violation> violations, List<Note> notes, int scans, List<Problem> errors)
    implements Result {

  public record Note(String table, String message, String file, int line, int column) {}

  /** Whether the SQL may run. SQL that was not understood never may. */
  public boolean passed() {
    return violations.isEmpty() && errors.isEmpty();
  }
}
