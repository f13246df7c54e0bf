package dev.sqlwright.cli.catalog;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;
import dev.sqlwright.cli.io.Printer;
import dev.sqlwright.cli.io.Style;
import dev.sqlwright.warehouse.catalog.SystemView;
import java.util.ArrayList;
import java.util.List;

/** {@code catalog sql}. */
public final class SqlCommand implements Command {
  private record Export(String name, String purpose, String sql) {}

  private record Exports(List<Export> queries, List<Problem> errors) implements Result {}

  @Override
  public Usage usage() {
    return Usage.of(
            "Print the queries that export a catalog, for an administrator to run.",
            "sqlwright catalog sql")
        .withOperands("");
  }

  @Override
  public Exit run(Invocation call) {

    List<Export> queries = new ArrayList<>();
    for (SystemView view : SystemView.values()) {
      queries.add(new Export(view.viewName(), view.purpose(), view.sql() + ";"));
    }
    return call.report(new Exports(queries, List.of()), () -> render(queries, call.out()));
  }

  private static void render(List<Export> queries, Printer out) {
    out.line("-- Run each query in each database, and save its result as CSV with a header row.")
        .line("-- Then pass each file as --catalog; a query that gives no rows needs no file.")
        .line("-- Or load each result into a table of the name shown, for --metadata-schema.");
    for (Export query : queries) {
      out.line().line(Style.DIM, "-- " + query.name() + ": " + query.purpose()).line(query.sql());
    }
  }
}
