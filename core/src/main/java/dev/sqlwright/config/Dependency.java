package dev.sqlwright.config;

import dev.sqlwright.catalog.TableName;
import java.util.List;

/**
 * A promise about the data: rows of any of {@code tables} that agree on {@code columns} also agree
 * on {@code determine}.
 */
public record Dependency(List<TableName> tables, List<String> columns, List<String> determine) {
  public Dependency {
    tables = List.copyOf(tables);
    columns = List.copyOf(columns);
    determine = List.copyOf(determine);
  }
}
