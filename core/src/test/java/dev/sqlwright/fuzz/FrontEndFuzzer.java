package dev.sqlwright.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.dialect.Dialect;

/** As {@link TextFuzzer}, but it stops after the binder and so tries many more inputs. */
public final class FrontEndFuzzer {
  private FrontEndFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    for (Dialect dialect : Dialect.values()) {
      Subject.bind(new String(input, UTF_8), dialect);
    }
  }
}
