package dev.sqlwright.history.log;

/** A 64-bit digest, by which repeated queries are recognised without keeping their text. */
public final class Digest {
  private Digest() {}

  /** White space does not count, since exports differ in it. */
  public static long of(String text) {
    return of(text, Integer.MAX_VALUE);
  }

  /** Of no more than the first {@code limit} characters that count. */
  public static long of(String text, int limit) {
    long digest = 0xCBF29CE484222325L;
    for (int i = 0, counted = 0; i < text.length() && counted < limit; i++) {
      char c = text.charAt(i);
      if (c > ' ') {
        digest = (digest ^ c) * 0x100000001B3L;
        counted++;
      }
    }
    return digest;
  }
}
