package dev.sqlwright.syntax.tree;

/**
 * One name, or one part of a dotted name. The extent includes its quotes, except where one pair of
 * backticks holds several parts.
 *
 * @param text as written, without quotes or escapes
 * @param lower {@code text} in lower case
 */
public record Identifier(String text, String lower, boolean quoted, int start, int end)
    implements Node {}
