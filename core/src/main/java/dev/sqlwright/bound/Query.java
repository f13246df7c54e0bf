package dev.sqlwright.bound;

import dev.sqlwright.text.Span;
import java.util.List;

/**
 * A whole query: a statement's, a subquery's, a derived table's, or the body of a CTE or view.
 *
 * @param columns its result, in order. Columns that were only discovered behind an unexpanded
 *     {@code *} are not listed; a {@linkplain Column#isRest rest column} stands for them.
 * @param span its text, its WITH clause included, without parentheses around the whole
 */
public record Query(Relation root, List<Column> columns, Span span) {}
