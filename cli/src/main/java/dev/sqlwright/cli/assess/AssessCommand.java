package dev.sqlwright.cli.assess;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.assess.Assessment;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;
import dev.sqlwright.cli.io.Printer;
import dev.sqlwright.cli.io.Style;
import java.math.BigDecimal;

/** Prints how likely a query is to decompose well, and what counts against it. */
public final class AssessCommand implements Command {
  private static final int BAR_WIDTH = 20;

  @Override
  public Usage usage() {
    return Usage.of(
            "Say how likely a query is to decompose well. It needs no catalog. With no input, it"
                + " waits for a pasted query.",
            "sqlwright assess examples/assess/sessions.sql")
        .withOperands("[INPUT]");
  }

  @Override
  public Exit run(Invocation call) {
    Assessment result = Sqlwright.builder().dialect(call.dialect()).build().assess(call.input());
    return call.report(result, () -> render(result, call.out()));
  }

  private static void render(Assessment result, Printer out) {
    Style style =
        switch (result.band()) {
          case HIGH -> Style.GREEN;
          case MODERATE -> Style.YELLOW;
          case LOW, UNLIKELY -> Style.RED;
        };
    int filled = (int) Math.round(result.likelihood() * BAR_WIDTH);
    out.text("Likelihood [")
        .text(style, "#".repeat(filled))
        .text("-".repeat(BAR_WIDTH - filled) + "] " + hundredths(result.likelihood()) + " ")
        .line(style, result.band().name());
    if (result.signals().isEmpty()) {
      out.line("Nothing in the text hinders the planner.");
    }
    for (Assessment.Signal signal : result.signals()) {
      out.text("  -" + hundredths(signal.deduction()) + "  ").text(Style.BOLD, signal.name());
      out.line(Style.DIM, signal.line() == 0 ? "" : " (line " + signal.line() + ")");
      out.paragraph("         ", signal.message());
    }
  }

  private static String hundredths(double number) {
    return BigDecimal.valueOf(Math.round(number * 100), 2).toPlainString();
  }
}
