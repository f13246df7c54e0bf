package dev.sqlwright.estimate;

import dev.sqlwright.bound.Column;
import dev.sqlwright.catalog.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A temp table that is read in place of a scan, a use of a CTE or view, or a correlated subquery.
 * Its keys match the reader's columns by identity or else by name, so aliases can share one.
 */
public record Staged(
    double rows,
    double bytes,
    Layout.DistStyle style,
    @Nullable Column distKey,
    List<Column> sortKeys) {}
