package dev.sqlwright.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.dialect.Dialect;

/** Jazzer's entry for arbitrary text, which it reads in every dialect. */
public final class TextFuzzer {
  private TextFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    for (Dialect dialect : Dialect.values()) {
      Subject.exercise(new String(input, UTF_8), dialect);
    }
  }
}
