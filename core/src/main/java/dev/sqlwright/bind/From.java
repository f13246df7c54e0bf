package dev.sqlwright.bind;

import dev.sqlwright.bound.Relation;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A bound FROM item.
 *
 * @param fields in the order of a star; a join takes over and extends that of its left side
 */
record From(Relation relation, Deque<Field> fields, Span span) {
  /** Makes {@code input} visible in {@code scope}. */
  static From of(Relation relation, Input input, Scope scope, Span span) {
    scope.add(input);
    return new From(relation, new ArrayDeque<>(input.fields), span);
  }
}
