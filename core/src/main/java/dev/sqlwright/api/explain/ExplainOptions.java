package dev.sqlwright.api.explain;

import java.util.List;

/**
 * How to word an explanation.
 *
 * @param verbose give whole join conditions and column lists, which are otherwise cut short
 * @param keepViews views of the catalog to tell as tables, without their steps
 */
public record ExplainOptions(boolean verbose, Language language, List<String> keepViews) {
  public static final ExplainOptions DEFAULT = new ExplainOptions(false, Language.ENGLISH);

  public ExplainOptions {
    keepViews = List.copyOf(keepViews);
  }

  public ExplainOptions(boolean verbose, Language language) {
    this(verbose, language, List.of());
  }
}
