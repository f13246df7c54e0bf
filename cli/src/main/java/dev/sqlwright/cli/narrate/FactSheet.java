package dev.sqlwright.cli.narrate;

import dev.sqlwright.api.explain.Explanation;
import dev.sqlwright.api.explain.Sentence;
import dev.sqlwright.api.explain.Step;
import dev.sqlwright.explain.CodeSpans;
import java.util.ArrayList;
import java.util.List;

/**
 * All that the model is told. It is made of our own sentences, so it holds neither the SQL nor the
 * comments in it.
 *
 * @param names every name, value and formula of the analysis, also those that a long list left out
 */
record FactSheet(String text, List<String> names) {
  static FactSheet of(Explanation explanation) {
    StringBuilder text = new StringBuilder();
    List<String> names = new ArrayList<>();
    int number = 0;
    for (Explanation.Statement statement : explanation.statements()) {
      text.append("Statement ").append(++number).append(": ").append(statement.summary());
      for (Explanation.Table table : statement.tables()) {
        names.add(table.name());
        names.addAll(table.columns());
      }
      for (Step step : statement.steps()) {
        names.addAll(step.outputs());
        text.append("\nStep ").append(CodeSpans.of(step.name()));
        text.append(step.grain() == null ? ":" : " (" + step.grain() + "):");
        append(step.sentences(), "\n  ", text);
      }
      text.append("\n\n");
    }
    names.addAll(CodeSpans.contents(text.toString()));
    return new FactSheet(text.toString(), names);
  }

  private static void append(List<Sentence> sentences, String lead, StringBuilder text) {
    for (Sentence sentence : sentences) {
      text.append(lead).append(sentence.text());
      append(sentence.items(), lead + "  ", text);
    }
  }
}
