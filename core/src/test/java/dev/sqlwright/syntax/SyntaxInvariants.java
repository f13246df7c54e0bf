package dev.sqlwright.syntax;

import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.syntax.tree.Statement;

/** What holds for every syntax tree, and what the rewriter's text edits rest on. */
public final class SyntaxInvariants {
  private SyntaxInvariants() {}

  /** Throws an {@link AssertionError} if a node reaches outside its statement. */
  public static void check(Script script) {
    if (script.errors().size() != script.unparsed().size()) {
      throw new AssertionError("an error has no extent");
    }
    for (Statement statement : script.statements()) {
      check(statement, statement);
    }
  }

  private static void check(Node node, Statement statement) {
    Statement owner =
        node instanceof Statement inner && inner.source() != statement.source() ? inner : statement;
    if (node.start() < owner.start() || node.end() < node.start() || node.end() > owner.end()) {
      throw new AssertionError(
          "%s covers %d to %d of `%s`"
              .formatted(
                  node.getClass().getSimpleName(), node.start(), node.end(), owner.span().text()));
    }
    for (Node child : Nodes.children(node)) {
      check(child, owner);
    }
  }
}
