package dev.sqlwright.decompose;

import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.decompose.Finding;
import dev.sqlwright.api.decompose.Stage;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Amounts;
import java.util.List;
import java.util.StringJoiner;

/** Lays out a script. Everything that is not SQL goes into line comments. */
final class ScriptWriter {
  private static final int WIDTH = 100;

  private final Dialect dialect;
  private final Spellings spellings;
  private final StringBuilder script = new StringBuilder();

  ScriptWriter(Subject subject) {
    dialect = subject.dialect;
    spellings = subject.spellings;
  }

  /** Wraps the text. A line break in a user's name or filter cannot end the comment. */
  void comment(String text) {
    StringBuilder line = new StringBuilder("--");
    StringBuilder word = new StringBuilder();
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ' ';
      if (!Character.isWhitespace(c) && !Character.isISOControl(c)) {
        word.append(c);
      } else if (!word.isEmpty()) {
        if (line.length() + word.length() >= WIDTH && line.length() > WIDTH / 4) {
          script.append(line).append('\n');
          line = new StringBuilder("--  ");
        }
        line.append(' ').append(word);
        word.setLength(0);
      }
    }
    script.append(line).append('\n');
  }

  void header(Decomposition result, boolean withCosts) {
    comment("Verdict: " + result.verdict());
    if (withCosts && result.original() != null && result.staged() != null) {
      row("Modelled:", "scanned", "moved", "written");
      row("original", result.original());
      row("script", result.staged());
    }
    long percent = Math.round(result.likelihood() * 100);
    String decimals = (percent % 100 < 10 ? ".0" : ".") + percent % 100;
    comment(
        "Likelihood that it decomposes well, from its shape alone: " + percent / 100 + decimals);
    if (!result.expandedViews().isEmpty()) {
      comment("Views expanded: " + String.join(", ", result.expandedViews()));
      comment("You must now be allowed to read: " + String.join(", ", result.tablesToRead()));
    }
    for (Finding finding : result.findings()) {
      comment("Review (" + finding.file() + ":" + finding.line() + "): " + finding.message());
    }
    blankLine();
  }

  private void row(String label, Decomposition.Bytes bytes) {
    row(
        "  " + label,
        Amounts.bytes((double) bytes.scanned()),
        Amounts.bytes((double) bytes.moved()),
        Amounts.bytes((double) bytes.written()));
  }

  private void row(String label, String... cells) {
    script.append("-- ").append(label).append(" ".repeat(10 - label.length()));
    for (String cell : cells) {
      script.append(" ".repeat(Math.max(1, 10 - cell.length()))).append(cell);
    }
    script.append('\n');
  }

  void safety(String label) {
    comment(Character.toUpperCase(label.charAt(0)) + label.substring(1));
  }

  void blankLine() {
    script.append('\n');
  }

  /** The author's own text, from around the query. */
  void verbatim(String text) {
    if (!text.isBlank()) {
      script.append(text.strip()).append('\n');
    }
  }

  void commentedOut(String sql) {
    sql.lines().forEach(line -> script.append("--   ").append(line).append('\n'));
  }

  void statement(String sql) {
    script.append(sql).append(";\n");
  }

  /** PostgreSQL's default level would give each statement a snapshot of its own. */
  void begin() {
    statement(hasKeys() ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ");
  }

  private boolean hasKeys() {
    return dialect.has(Capability.DISTRIBUTION_KEYS);
  }

  /**
   * @param lookupKeys the columns that the final query looks single rows up by
   */
  void stage(int number, Stage stage, List<String> lookupKeys) {
    comment("Stage " + number + ". " + stage.rationale());
    safety(stage.safety());
    if (hasKeys()) {
      statement("DROP TABLE IF EXISTS " + stage.name());
      statement("CREATE TEMP TABLE " + stage.name() + keys(stage) + " AS\n" + stage.select());
    } else {
      statement("DROP TABLE IF EXISTS pg_temp." + stage.name());
      statement("CREATE TEMP TABLE " + stage.name() + " AS\n" + stage.select());
      if (!lookupKeys.isEmpty()) {
        statement("CREATE INDEX ON " + stage.name() + " (" + String.join(", ", lookupKeys) + ")");
      }
      statement("ANALYZE " + stage.name());
    }
    blankLine();
  }

  private String keys(Stage stage) {
    String distribution =
        stage.distkey() == null
            ? " DISTSTYLE " + stage.diststyle()
            : " DISTKEY (" + spellings.of(stage.distkey()) + ")";
    StringJoiner order = new StringJoiner(", ", " SORTKEY (", ")").setEmptyValue("");
    stage.sortkeys().forEach(key -> order.add(spellings.of(key)));
    return distribution + order;
  }

  String text() {
    return script.toString();
  }
}
