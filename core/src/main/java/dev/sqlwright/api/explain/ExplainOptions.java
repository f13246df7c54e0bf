package dev.sqlwright.api.explain;

/**
 * How to word an explanation.
 *
 * @param verbose give whole join conditions and column lists, which are otherwise cut short
 */
public record ExplainOptions(boolean verbose, Language language) {
  public static final ExplainOptions DEFAULT = new ExplainOptions(false, Language.ENGLISH);
}
