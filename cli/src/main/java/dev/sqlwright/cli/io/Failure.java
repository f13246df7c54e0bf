package dev.sqlwright.cli.io;

import dev.sqlwright.api.Problem;
import dev.sqlwright.warehouse.jdbc.WarehouseException;
import org.jspecify.annotations.Nullable;

/** Ends a command with a message for the user, no stack trace, and exit code 2. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  public Failure(String message) {
    this(message, null);
  }

  public Failure(String message, @Nullable String help) {
    this(new Problem("", 0, 0, message, help, null));
  }

  public Failure(Problem problem) {
    super(problem.message(), null, false, false);
    this.problem = problem;
  }

  /** What to tell the user about anything thrown. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    if (thrown instanceof WarehouseException refused) {
      return new Failure(refused.problem());
    }
    if (thrown instanceof OutOfMemoryError) {
      return new Failure(
          "the input needs more than the memory limit of "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MB",
          "raise the limit, as in SQLWRIGHT_OPTS=-Xmx8g");
    }
    StackTraceElement[] frames = thrown.getStackTrace();
    return new Failure(
        "internal error: " + thrown + (frames.length == 0 ? "" : " in " + frames[0]),
        "this is a bug in sqlwright; SQLWRIGHT_DEBUG=1 prints the details for a report");
  }

  /** Its file is empty when the failure concerns none. */
  public Problem problem() {
    return problem;
  }
}
