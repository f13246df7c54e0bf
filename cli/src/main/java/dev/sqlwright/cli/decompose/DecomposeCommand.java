package dev.sqlwright.cli.decompose;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.explain.Language;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Format;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;
import dev.sqlwright.cli.viewer.Languages;
import java.util.List;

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
        .withFormats(Format.MERMAID, Format.HTML)
        .withOptions(Languages.OPTION)
        .withOptions(StagingOptions.ALL);
  }

  @Override
  public Exit run(Invocation call) {
    DecomposeOptions options = StagingOptions.read(call.arguments());
    Input input = call.toRun().input();
    Decomposition result = call.sqlwright().decompose(input, options);
    return call.report(result, () -> render(call, input, result, options.keepViews()));
  }

  private static void render(
      Invocation call, Input input, Decomposition result, List<String> keepViews) {
    if (result.script().isEmpty()) {
      return;
    }
    if (call.format() == Format.TEXT) {
      call.out().document(result.script());
    } else if (call.format() == Format.HTML) {
      new DecompositionPage(call.sqlwright(), input, result, keepViews, Languages.ofPage(call))
          .page()
          .print(call, result.errors());
    } else {
      new DecompositionPage(call.sqlwright(), input, result, keepViews, Language.ENGLISH)
          .diagram()
          .print(call);
    }
  }
}
