package dev.sqlwright.syntax.tree;

/** A WHERE, HAVING, QUALIFY or ON clause, from its keyword to its last token. */
public record Condition(Expression expression, int start, int end) implements Node {}
