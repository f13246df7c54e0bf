package dev.sqlwright.history;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.lineage.ColumnLineage;
import dev.sqlwright.api.lineage.ColumnName;
import dev.sqlwright.api.lineage.LineageOptions;
import dev.sqlwright.api.lineage.StatementLineage;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.history.Trace.ColumnFlow;
import dev.sqlwright.lineage.Lineage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks lineage where the columns of one write come from. Threads may share it. */
final class ColumnFlows implements Lineage.Workers {
  private final Lineage lineage;

  ColumnFlows(Dialect dialect, Catalog catalog) {
    lineage = new Lineage(dialect, catalog, this);
  }

  @Override
  public <R> List<R> each(List<Input> inputs, Function<Input, R> work) {
    return inputs.stream().map(work).toList();
  }

  /** The flows from {@code reads}, which are the statement's tables as it names them. */
  List<ColumnFlow> of(BoundStatement write, List<TableName> reads) {
    List<ColumnFlow> flows = new ArrayList<>();
    List<Input> alone = List.of(Input.of(write.span().text()));
    for (StatementLineage statement : lineage.trace(alone, LineageOptions.DEFAULT).statements()) {
      for (ColumnLineage column : statement.columns()) {
        for (ColumnName source : column.direct()) {
          TableName table = among(reads, TableName.parse(source.table()));
          if (table != null) {
            flows.add(new ColumnFlow(table, source.column(), column.name(), column.derivation()));
          }
        }
      }
    }
    return List.copyOf(flows);
  }

  /** Lineage qualifies a name as far as the catalog does. */
  private static @Nullable TableName among(List<TableName> reads, TableName qualified) {
    List<TableName> fitting = reads.stream().filter(qualified::matches).toList();
    return fitting.size() == 1 ? fitting.get(0) : reads.contains(qualified) ? qualified : null;
  }
}
