package dev.sqlwright.api.lint;

import dev.sqlwright.config.Severity;

/**
 * One place that breaks a rule.
 *
 * @param endColumn one past the last character
 * @param excerpt the line as written, with carets beneath the place
 * @param fingerprint of the faulty text; the same after it is moved or reformatted
 * @param statement a fingerprint of the whole statement, which tells equal faults apart
 */
public record LintFinding(
    String rule,
    Severity severity,
    String file,
    int line,
    int column,
    int endLine,
    int endColumn,
    String message,
    String help,
    String excerpt,
    String fingerprint,
    String statement) {}
