package dev.sqlwright.syntax.tree;

import org.jspecify.annotations.Nullable;

/** One key of an ORDER BY; {@code nullsFirst} is null when the author did not say. */
public record SortKey(
    Expression expression, boolean descending, @Nullable Boolean nullsFirst, int start, int end)
    implements Node {}
