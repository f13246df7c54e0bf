package dev.sqlwright.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table or view name without its quotes, qualified as far as it is known. */
public record TableName(List<String> parts) {
  public TableName {
    parts = List.copyOf(parts);
  }

  public static TableName of(String... parts) {
    return new TableName(List.of(parts));
  }

  /** A name as people type it outside SQL: parts between dots, with or without quotes. */
  public static TableName parse(String dotted) {
    return of(dotted.replace("\"", "").replace("`", "").strip().split("\\.(?![^{]*}})", -1));
  }

  /** The last part. */
  public String table() {
    return parts.get(parts.size() - 1);
  }

  public @Nullable String schema() {
    return parts.size() < 2 ? null : parts.get(parts.size() - 2);
  }

  public @Nullable String database() {
    return parts.size() < 3 ? null : parts.get(parts.size() - 3);
  }

  /** Whether the two agree, in any letter case, on every part that both have. */
  public boolean matches(TableName other) {
    int shared = Math.min(parts.size(), other.parts.size());
    for (int i = 1; i <= shared; i++) {
      if (!parts.get(parts.size() - i).equalsIgnoreCase(other.parts.get(other.parts.size() - i))) {
        return false;
      }
    }
    return true;
  }

  // The generated equals and hashCode would bootstrap method handles on every cold start.
  @Override
  public boolean equals(Object other) {
    return other instanceof TableName name && parts.equals(name.parts);
  }

  @Override
  public int hashCode() {
    return parts.hashCode();
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
