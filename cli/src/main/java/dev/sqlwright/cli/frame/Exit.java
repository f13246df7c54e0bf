package dev.sqlwright.cli.frame;

/** How a command ended. */
public enum Exit {
  DONE(0),
  GATE_FAILED(1),
  /** Bad usage, or input that could not be read or parsed. */
  BAD_INPUT(2);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  /** Fails the gate, unless something worse has happened already. */
  public Exit orGateFailed(boolean failed) {
    return this == DONE && failed ? GATE_FAILED : this;
  }
}
