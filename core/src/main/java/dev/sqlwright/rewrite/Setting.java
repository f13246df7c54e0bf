package dev.sqlwright.rewrite;

import dev.sqlwright.bind.Binder;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.estimate.Pricer;

/**
 * Where a statement stands in its script: all that is needed to bind and price another text of it.
 *
 * @param session as it is before the text, and never advanced
 * @param index which of the text's statements is meant; a procedure holds many
 * @param pricer as it is before that statement
 */
public record Setting(
    Dialect dialect,
    Binder session,
    int index,
    Pricer pricer,
    Settings settings,
    PercentSigns percentSigns) {
  /** For a statement whose text is not sent to a driver with parameters. */
  public Setting(Dialect dialect, Binder session, int index, Pricer pricer, Settings settings) {
    this(dialect, session, index, pricer, settings, PercentSigns.PLAIN);
  }
}
