package dev.sqlwright.cli.template;

import dev.sqlwright.text.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A template's structure, the same for Jinja and Go. Expressions are Jinja's, still as text. */
sealed interface Node {
  Span span();

  record Text(Span span) implements Node {}

  /** With {@code quoted}, it is left as written if it turns out not to be an expression. */
  record Print(Span span, String expression, boolean quoted) implements Node {}

  record Do(Span span, String expression) implements Node {}

  record If(Span span, String condition, List<Node> then, List<Node> otherwise) implements Node {}

  /** With {@code indexed}, as in Go, the first of two names is the item's position or key. */
  record For(
      Span span,
      List<String> names,
      String items,
      @Nullable String filter,
      boolean indexed,
      List<Node> body,
      List<Node> otherwise)
      implements Node {}

  /** {@code break} or {@code continue}. */
  record Jump(Span span, boolean endsLoop) implements Node {}

  record Assign(Span span, List<String> names, String value) implements Node {}

  /** Gives a name to what its body renders. */
  record Capture(Span span, String name, List<Node> body) implements Node {}

  /** A body with variables of its own. */
  record Block(Span span, List<Node> body) implements Node {}

  /** Calls a macro, which can render the body by calling {@code caller}. */
  record Call(Span span, String expression, Macro caller) implements Node {}

  record Macro(Span span, String name, List<Parameter> parameters, List<Node> body)
      implements Node {}

  record Parameter(String name, @Nullable String defaultValue) {}
}
