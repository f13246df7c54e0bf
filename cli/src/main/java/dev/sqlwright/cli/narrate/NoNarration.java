package dev.sqlwright.cli.narrate;

/** Why there is no prose to show. */
final class NoNarration extends Exception {
  private static final long serialVersionUID = 1;

  private final String reason;

  NoNarration(String reason) {
    super(reason);
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
