package dev.sqlwright.bound;

import org.jspecify.annotations.Nullable;

/** One term of an ORDER BY; {@code nullsFirst} is null when the text leaves it to the engine. */
public record SortKey(Expr value, boolean descending, @Nullable Boolean nullsFirst) {}
