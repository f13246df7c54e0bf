package dev.sqlwright.syntax.tree;

import org.jspecify.annotations.Nullable;

/** {@code [AS] name [(columns)]}. The name is empty in {@code AS (a int, b int)}. */
public record Alias(Identifier name, @Nullable ColumnList columns, int start, int end)
    implements Node {}
