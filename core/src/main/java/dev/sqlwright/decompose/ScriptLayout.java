package dev.sqlwright.decompose;

import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.decompose.Finding;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.decompose.script.StagedScript;
import dev.sqlwright.rewrite.rules.join.DependentJoin;
import dev.sqlwright.sql.Comments;
import dev.sqlwright.text.Amounts;
import java.util.List;

/** Lays out what {@code decompose} prints. Everything that is not SQL goes into line comments. */
final class ScriptLayout {
  private final StringBuilder text = new StringBuilder();

  private ScriptLayout() {}

  static String of(
      Decomposition result,
      StagedScript script,
      TargetStatement target,
      List<DependentJoin.Match> promised) {
    ScriptLayout out = new ScriptLayout();
    out.text.append(Comments.of("Verdict: " + result.verdict()));
    if (!script.plan().isEmpty() || !promised.isEmpty()) {
      out.costs(result);
    }
    out.remarks(result);
    out.text.append(line(target.before()));
    StringBuilder introduction = new StringBuilder();
    promised.forEach(
        join -> introduction.append(StagedScript.label("promised: it rests on " + join.promise())));
    out.text.append(script.text(introduction + line(target.leading()))).append(";\n");
    // A driver would count the parameters of a query in a comment too.
    if (Trees.parameters(script.draft().facts().relations()).isEmpty()) {
      for (Decomposition.Alternative alternative : result.alternatives()) {
        out.text.append('\n').append(Comments.of(alternative.rationale()));
        alternative
            .finalQuery()
            .lines()
            .forEach(line -> out.text.append("--   ").append(line).append('\n'));
      }
    }
    return out.text + line(target.after());
  }

  /** The author's own text, from around the query. */
  private static String line(String text) {
    return text.isBlank() ? "" : text.strip() + "\n";
  }

  private void costs(Decomposition result) {
    if (result.original() != null && result.staged() != null) {
      row("Modelled:", "scanned", "moved", "written");
      row("original", result.original());
      row("script", result.staged());
    }
  }

  private void remarks(Decomposition result) {
    long percent = Math.round(result.likelihood() * 100);
    String decimals = (percent % 100 < 10 ? ".0" : ".") + percent % 100;
    text.append(
        Comments.of(
            "Likelihood that it decomposes well, from its shape alone: "
                + percent / 100
                + decimals));
    if (!result.expandedViews().isEmpty()) {
      text.append(Comments.of("Views expanded: " + String.join(", ", result.expandedViews())));
    }
    if (!result.tablesToRead().isEmpty()) {
      text.append(
          Comments.of(
              "You must now be allowed to read: " + String.join(", ", result.tablesToRead())));
    }
    for (Finding finding : result.findings()) {
      // A script is passed on, and shown on pages, so it tells nothing of its author's folders.
      String file = finding.file().substring(finding.file().lastIndexOf('/') + 1);
      text.append(
          Comments.of("Review (" + file + ":" + finding.line() + "): " + finding.message()));
    }
    text.append('\n');
  }

  private void row(String label, Decomposition.Bytes bytes) {
    row(
        "  " + label,
        Amounts.bytes((double) bytes.scanned()),
        Amounts.bytes((double) bytes.moved()),
        Amounts.bytes((double) bytes.written()));
  }

  private void row(String label, String... cells) {
    text.append("-- ").append(label).append(" ".repeat(10 - label.length()));
    for (String cell : cells) {
      text.append(" ".repeat(Math.max(1, 10 - cell.length()))).append(cell);
    }
    text.append('\n');
  }
}
