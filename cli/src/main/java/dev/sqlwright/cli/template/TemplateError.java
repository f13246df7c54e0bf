package dev.sqlwright.cli.template;

import dev.sqlwright.text.Span;
import org.jspecify.annotations.Nullable;

/** A template that cannot be rendered. */
final class TemplateError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Span span;
  private final boolean fatal;

  TemplateError(String message) {
    this(null, message, false);
  }

  TemplateError(Span span, String message) {
    this(span, message, false);
  }

  private TemplateError(@Nullable Span span, String message, boolean fatal) {
    super(message, null, false, false);
    this.span = span;
    this.fatal = fatal;
  }

  /** An error that no value of an unknown variable would cure, such as a limit that was reached. */
  static TemplateError fatal(String message) {
    return new TemplateError(null, message, true);
  }

  @Nullable Span span() {
    return span;
  }

  boolean isFatal() {
    return fatal;
  }
}
