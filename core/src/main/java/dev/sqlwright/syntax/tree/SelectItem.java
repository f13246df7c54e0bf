package dev.sqlwright.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code expression [AS alias]}.
 *
 * @param moreAliases the names after the first in {@code explode(m) AS (k, v)}
 */
public record SelectItem(
    Expression expression,
    @Nullable Identifier alias,
    List<Identifier> moreAliases,
    int start,
    int end)
    implements Node {}
