package dev.sqlwright.warehouse.jdbc;

import dev.sqlwright.api.Problem;
import org.jspecify.annotations.Nullable;

/** A cluster or a stored copy of its facts could not be used. The message holds no password. */
public final class WarehouseException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final @Nullable String help;

  public WarehouseException(String message) {
    this(message, null);
  }

  public WarehouseException(String message, @Nullable String help) {
    super(message);
    this.help = help;
  }

  public Problem problem() {
    return new Problem("", 0, 0, String.valueOf(getMessage()), help, null);
  }
}
