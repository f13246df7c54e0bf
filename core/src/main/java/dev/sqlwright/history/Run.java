package dev.sqlwright.history;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What is still needed of an event once it has been replayed. Compared by identity, since the
 * statements of one query count once.
 */
final class Run {
  /** The time of a query whose log gives none. It comes before all others. */
  static final long UNTIMED = Long.MIN_VALUE;

  final long micros;
  final String user;
  final String tool;

  Run(Event event) {
    micros = event.timed() ? event.micros() : UNTIMED;
    user = event.actor().user();
    tool = event.trace().tool();
  }

  @Nullable Instant time() {
    return time(micros);
  }

  static @Nullable Instant time(long micros) {
    return micros == UNTIMED ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
