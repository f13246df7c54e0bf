package dev.sqlwright.history;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who did something, how often and how lately. */
final class Tally {
  private final Set<String> users = new HashSet<>(2);
  private final Set<String> tools = new HashSet<>(0);
  private int queries;
  private @Nullable Event last;
  private @Nullable Event latest;

  /** The statements of one query count once. */
  @SuppressWarnings("ReferenceEquality")
  void add(Event event) {
    if (event == last) {
      return;
    }
    last = event;
    queries++;
    if (!event.actor().user().isEmpty()) {
      users.add(event.actor().user());
    }
    if (!event.trace().tool().isEmpty()) {
      tools.add(event.trace().tool());
    }
    if (event.timed() && (latest == null || event.micros() > latest.micros())) {
      latest = event;
    }
  }

  int queries() {
    return queries;
  }

  int users() {
    return users.size();
  }

  List<String> userNames() {
    return users.stream().sorted().toList();
  }

  List<String> tools() {
    return tools.stream().sorted().toList();
  }

  @Nullable Instant lastSeen() {
    return latest == null ? null : latest.time();
  }
}
