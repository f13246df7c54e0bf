package dev.sqlwright.rewrite;

import dev.sqlwright.syntax.Script;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.text.Source;

/** What a % means in a script, which a driver may be given whole. */
public enum PercentSigns {
  PLAIN,
  /** Some statement has a mark such as {@code %s}, so each other % must be doubled. */
  MARK_PARAMETERS;

  public static PercentSigns of(Source source, Script script) {
    return source.text().indexOf('%') >= 0
            && script.statements().stream()
                .flatMap(statement -> Nodes.beneath(statement).stream())
                .anyMatch(
                    node -> node instanceof Expression.Parameter mark && mark.isPercentFormat())
        ? MARK_PARAMETERS
        : PLAIN;
  }
}
