package dev.sqlwright.catalog;

import dev.sqlwright.text.Span;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table a view.
 *
 * @param definition a bare query, or a whole CREATE VIEW statement with its column list; null when
 *     the text is unknown
 * @param hasPolicy whether a row-level or masking policy is attached
 */
public record View(
    @Nullable Span definition, boolean materialized, boolean lateBinding, boolean hasPolicy) {}
