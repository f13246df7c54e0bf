package dev.sqlwright.decompose;

import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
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
    Set<String> tables = new HashSet<>();
    original.statements().forEach(statement -> tables.addAll(tablesRead(statement)));
    BoundStatement last = null;
    for (BoundStatement statement : script.statements()) {
      for (String table : tablesRead(statement)) {
        if (!tables.contains(table)) {
          return "it reads " + table + ", which the original does not";
        }
      }
      for (Write write : statement.writes()) {
        if (write.kind() == Write.Kind.CREATE_TABLE) {
          tables.add(write.target().name().table());
        }
      }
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

  private static List<String> tablesRead(BoundStatement statement) {
    return Trees.only(Relation.Scan.class, Trees.all(statement)).stream()
        .map(scan -> scan.table().name().table())
        .toList();
  }

  private static List<String> names(Query query) {
    return query.columns().stream().map(Column::name).toList();
  }
}
