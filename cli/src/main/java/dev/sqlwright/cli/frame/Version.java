package dev.sqlwright.cli.frame;

import java.util.Objects;

/** The product's version. */
public final class Version {
  private Version() {}

  /** As the jar's manifest gives it. */
  public static String current() {
    return Objects.requireNonNullElse(
        Version.class.getPackage().getImplementationVersion(), "unpackaged");
  }
}
