package dev.sqlwright.syntax.tree;

import java.util.List;

/** {@code (a, b)}, parentheses included where the grammar has them. */
public record ColumnList(List<Identifier> names, int start, int end) implements Node {}
