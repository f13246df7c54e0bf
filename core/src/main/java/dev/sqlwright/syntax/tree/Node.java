package dev.sqlwright.syntax.tree;

/**
 * A piece of syntax, with half-open offsets into the source of the statement that holds it.
 *
 * <p>An extent is always balanced text. Grouping parentheses have no node: in {@code (a+b)*c} the
 * sum covers {@code a+b} and the product covers everything. A node that the author only implied,
 * such as the {@code *} of {@code TABLE t}, is empty.
 */
public interface Node {
  int start();

  int end();
}
