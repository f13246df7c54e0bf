package dev.sqlwright.cli.frame;

/** One command. To add one, implement this and name it in {@code Commands}. */
public interface Command {
  Usage usage();

  /**
   * Does the work. A {@link dev.sqlwright.cli.io.Failure} ends it with a message and exit code 2.
   */
  Exit run(Invocation call);
}
