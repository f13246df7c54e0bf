package dev.sqlwright.text;

import org.jspecify.annotations.Nullable;

/** Something wrong with the input, pointing at the author's text. */
public record Diagnostic(Span span, String message, @Nullable String help) {
  public Diagnostic(Span span, String message) {
    this(span, message, null);
  }
}
