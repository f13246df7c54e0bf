package dev.sqlwright.syntax.tree;

import java.util.List;

/** A dotted name. The schema left out of {@code db..t} has no part. */
public record Name(List<Identifier> parts, int start, int end) implements Node {
  public Identifier last() {
    return parts.get(parts.size() - 1);
  }

  /** The parts without their quotes, joined by dots. */
  public String text() {
    StringBuilder joined = new StringBuilder(parts.get(0).text());
    for (int i = 1; i < parts.size(); i++) {
      joined.append('.').append(parts.get(i).text());
    }
    return joined.toString();
  }
}
