package dev.sqlwright.api.lineage;

import java.util.Locale;

/** What a statement does with a column. */
public enum Use {
  /** Its values reach an output. */
  VALUE,
  FILTER,
  JOIN,
  GROUP,
  /** It orders rows of which only some are kept. */
  SORT,
  /** The statement names it, though its result does not depend on it. */
  MENTION;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
