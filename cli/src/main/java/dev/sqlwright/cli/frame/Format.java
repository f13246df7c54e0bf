package dev.sqlwright.cli.frame;

import java.util.Locale;

/** A value of {@code --format}. */
public enum Format {
  TEXT,
  JSON,
  MERMAID,
  HTML,
  MARKDOWN,
  SARIF,
  OPENLINEAGE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
