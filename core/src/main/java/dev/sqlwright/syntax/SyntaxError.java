package dev.sqlwright.syntax;

import dev.sqlwright.text.Diagnostic;

/** Abandons the statement being parsed. It never leaves this package. */
final class SyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1;

  final transient Diagnostic diagnostic;

  /** The statement is past a limit, so no other reading of it need be tried. */
  final boolean pastLimit;

  SyntaxError(Diagnostic diagnostic, boolean pastLimit) {
    super(diagnostic.message(), null, false, false);
    this.diagnostic = diagnostic;
    this.pastLimit = pastLimit;
  }
}
