package dev.sqlwright.api.explain;

import java.util.List;
import java.util.Locale;

/**
 * One thing that a step does.
 *
 * @param text all that comes from the SQL is in Markdown code spans
 * @param items the list that a sentence ending in a colon introduces
 */
public record Sentence(Topic topic, String text, List<Sentence> items) {
  public Sentence(Topic topic, String text) {
    this(topic, text, List.of());
  }

  public enum Topic {
    READ,
    JOIN,
    FILTER,
    GROUP,
    RANK,
    COMPUTE,
    COMBINE,
    DISTINCT,
    SORT,
    OUTPUT,
    WRITE,
    NOTE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
