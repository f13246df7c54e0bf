package dev.sqlwright.cli.decompose;

import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;

/** Prints a query's staged script. */
public final class DecomposeCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.of(
            "Rewrite one slow query as tuned temp-table stages that return the same rows. The"
                + " output is a script to run as it is, with the reasons as comments.",
            "sqlwright decompose examples/orders/query.sql --catalog examples/orders/schema.sql"
                + " --catalog examples/orders/tables.csv")
        .withOperands("INPUT")
        .withOptions(StagingOptions.ALL);
  }

  @Override
  public Exit run(Invocation call) {
    DecomposeOptions options = StagingOptions.read(call.arguments());
    Decomposition result = call.sqlwright().decompose(call.input(), options);
    return call.report(result, () -> call.out().document(result.script()));
  }
}
