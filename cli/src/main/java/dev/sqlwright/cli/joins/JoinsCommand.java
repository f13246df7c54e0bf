package dev.sqlwright.cli.joins;

import dev.sqlwright.api.joins.JoinReport;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;
import dev.sqlwright.cli.io.Printer;
import dev.sqlwright.cli.io.Style;
import dev.sqlwright.text.Amounts;
import org.jspecify.annotations.Nullable;

/** Prints each join's predicted movement, its reason and its cheapest cure. */
public final class JoinsCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.of(
        "Predict how Redshift moves data for each join. Gives the reason and the cheapest cure.",
        "sqlwright joins examples/joins/stories.sql --catalog examples/joins/schema.sql");
  }

  @Override
  public Exit run(Invocation call) {
    JoinReport result = call.sqlwright().joins(call.inputs());
    return call.report(result, () -> render(result, call.out()));
  }

  private static void render(JoinReport result, Printer out) {
    for (JoinReport.Join join : result.joins()) {
      Double bytes = join.bytes();
      out.text(Style.DIM, join.file() + ":" + join.line() + ": ")
          .text(style(join.movement()), join.movement())
          .line(bytes == null || bytes == 0 ? "" : ", about " + Amounts.bytes(bytes) + " moved");
      out.line("  outer: " + join.outer()).line("  inner: " + join.inner());
      out.paragraph("  ", "Why: " + join.reason());
      if (join.cure() != null) {
        out.paragraph("  ", "Cure: " + join.cure());
      }
      block(join.cureSql(), out);
      out.line();
    }
    for (JoinReport.Finding finding : result.findings()) {
      out.text(Style.DIM, finding.file() + ":" + finding.line() + ": ")
          .line(Style.BOLD, finding.name());
      out.paragraph("  ", finding.message());
      block(finding.configuration(), out);
      block(finding.checkQuery(), out);
      out.line();
    }
    if (!result.joins().isEmpty()) {
      out.line(Style.DIM, "These are predictions from the catalog. EXPLAIN has the last word.");
    } else if (result.errors().isEmpty()) {
      out.line("No joins.");
    }
  }

  private static Style style(String movement) {
    return switch (movement) {
      case "DS_DIST_NONE", "DS_DIST_ALL_NONE" -> Style.GREEN;
      case "DS_DIST_BOTH", "DS_DIST_ALL_INNER" -> Style.RED;
      default -> Style.YELLOW;
    };
  }

  private static void block(@Nullable String code, Printer out) {
    if (code != null) {
      out.line();
      code.lines().forEach(line -> out.line(Style.CYAN, "    " + line));
    }
  }
}
