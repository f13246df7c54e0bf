package dev.sqlwright.cli.verify;

import dev.sqlwright.cli.io.Printer;
import dev.sqlwright.cli.io.Style;
import dev.sqlwright.cli.io.TextTable;
import dev.sqlwright.warehouse.verify.Verification;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a verification for people. */
final class VerificationText {
  private VerificationText() {}

  static void print(Verification result, Printer out) {
    Style style =
        switch (result.outcome()) {
          case SAME -> Style.GREEN;
          case DIFFERENT -> Style.RED;
          case INCONCLUSIVE -> Style.YELLOW;
        };
    out.line(style, result.outcome().toString()).paragraph("  ", result.reason());
    if (result.originalSeconds() != null) {
      out.line(
          "  The original took "
              + result.originalSeconds()
              + " s, and the rewrite "
              + result.rewriteSeconds()
              + " s with its stages.");
    }
    result.notes().forEach(note -> out.paragraph("  ", "Note: " + note));
    result.data().forEach(table -> rows("Table " + table.name(), table, out));
    for (Verification.Rows side :
        new Verification.Rows[] {result.onlyInOriginal(), result.onlyInRewrite()}) {
      if (side != null && side.count() > 0) {
        rows((result.orderOnly() ? "Order of the " : "Only in the ") + side.name(), side, out);
      }
    }
  }

  private static void rows(String title, Verification.Rows rows, Printer out) {
    String count = rows.count() == 1 ? "1 row" : TextTable.count(rows.count()) + " rows";
    String shown = rows.rows().size() < rows.count() ? ", the first " + rows.rows().size() : "";
    out.line().line(Style.CYAN, title + " (" + count + shown + ")");
    if (rows.count() > 0) {
      // The indent also keeps a name that starts with > from asking for alignment.
      TextTable table =
          new TextTable(rows.columns().stream().map(n -> "  " + n).toArray(String[]::new));
      for (List<@Nullable String> row : rows.rows()) {
        table.row(row.stream().map(value -> "  " + cell(value)).toArray(String[]::new));
      }
      table.print(out);
    }
  }

  /** Quotes the texts that could be taken for NULL or for a shorter text. */
  private static String cell(@Nullable String value) {
    if (value == null) {
      return "NULL";
    }
    boolean plain = !value.isEmpty() && value.strip().equals(value) && !value.equals("NULL");
    return plain ? value : "'" + value + "'";
  }
}
