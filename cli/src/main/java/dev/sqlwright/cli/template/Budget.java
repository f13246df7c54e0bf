package dev.sqlwright.cli.template;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits on what rendering one template may use, so that none can run or grow without end. */
final class Budget {
  static final int MAX_ITEMS = 100_000;
  static final int MAX_CHARACTERS = 16_000_000;

  private static final int MAX_STEPS = 1_000_000;
  private static final int MAX_DEPTH = 100;
  private static final long MAX_VALUE_WORK = 400_000_000;

  private int steps;
  private int depth;
  private long written;
  private long valueWork;

  void step() {
    if (++steps > MAX_STEPS) {
      throw exceeded(MAX_STEPS + " steps");
    }
  }

  void write(int characters) {
    written += characters;
    checkSize(written);
  }

  void enterMacro() {
    if (++depth > MAX_DEPTH) {
      throw exceeded(MAX_DEPTH + " nested macro calls");
    }
  }

  void leaveMacro() {
    depth--;
  }

  /** Measures a value as it would print, since a list that holds another twice doubles unseen. */
  @Nullable Object weigh(@Nullable Object value) {
    valueWork += size(value, 0);
    if (valueWork > MAX_VALUE_WORK) {
      throw exceeded(MAX_VALUE_WORK + " characters handled");
    }
    return value;
  }

  private static long size(@Nullable Object value, int nesting) {
    if (nesting > MAX_DEPTH) {
      throw exceeded(MAX_DEPTH + " levels in one value");
    }
    long size = value instanceof String text ? text.length() + 2 : 2;
    Collection<?> items =
        value instanceof Map<?, ?> map
            ? map.values()
            : value instanceof Collection<?> list ? list : null;
    if (items != null) {
      for (Object item : items) {
        size += size(item, nesting + 1);
        checkSize(size);
      }
    }
    checkSize(size);
    return size;
  }

  static void checkSize(long characters) {
    if (characters > MAX_CHARACTERS) {
      throw exceeded(MAX_CHARACTERS + " characters");
    }
  }

  static TemplateError exceeded(String limit) {
    return TemplateError.fatal("the template goes past the limit of " + limit);
  }
}
