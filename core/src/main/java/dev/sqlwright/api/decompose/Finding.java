package dev.sqlwright.api.decompose;

/**
 * Something to review.
 *
 * @param code a stable name for the kind of finding, such as {@code filter-not-pushed}
 */
public record Finding(String code, String message, String file, int line) {}
