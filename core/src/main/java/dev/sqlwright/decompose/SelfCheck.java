package dev.sqlwright.decompose;

import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Query;
import dev.sqlwright.text.Diagnostic;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads our own script as we would a user's. One that does not hold up is never shown. */
final class SelfCheck {
  private SelfCheck() {}

  /** What is wrong with the script; null when nothing is. */
  static @Nullable String fault(BoundScript original, Target target, BoundScript script) {
    if (!script.errors().isEmpty()) {
      return script.errors().get(0).message();
    }
    Set<String> known = new HashSet<>();
    original.statements().forEach(s -> s.unresolved().forEach(d -> known.add(d.message())));
    BoundStatement last = null;
    for (BoundStatement statement : script.statements()) {
      for (Diagnostic unresolved : statement.unresolved()) {
        if (!known.contains(unresolved.message())) {
          return unresolved.message();
        }
      }
      if (statement.query() != null && statement.verb().equals(target.statement().verb())) {
        last = statement;
      }
    }
    if (last == null || last.query() == null) {
      return "the final query is missing";
    }
    List<String> expected = names(target.query());
    List<String> found = names(last.query());
    return expected.equals(found) || expected.contains("*")
        ? null
        : "its columns are " + found + ", not " + expected;
  }

  private static List<String> names(Query query) {
    return query.columns().stream().map(Column::name).toList();
  }
}
