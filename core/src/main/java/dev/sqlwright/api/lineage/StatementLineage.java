package dev.sqlwright.api.lineage;

import java.util.List;
import java.util.Map;

/**
 * What one statement reads and writes.
 *
 * @param kind such as {@code INSERT} or {@code CREATE TABLE AS}
 * @param columns what it writes or, if it writes nothing, returns
 * @param rows the columns, of the tables that it reads itself, that decide which rows those are
 */
public record StatementLineage(
    String file,
    int line,
    String kind,
    List<String> reads,
    List<String> writes,
    List<ColumnLineage> columns,
    Map<Use, List<ColumnName>> rows) {}
