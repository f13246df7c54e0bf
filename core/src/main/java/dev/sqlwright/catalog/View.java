package dev.sqlwright.catalog;

import dev.sqlwright.text.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table a view.
 *
 * @param definition a bare query, or a whole CREATE VIEW statement with its column list; null when
 *     the text is unknown
 * @param hasPolicy whether a row-level or masking policy is attached
 * @param searchPath the schemas under which it was created; empty for the catalog's own
 */
public record View(
    @Nullable Span definition,
    boolean materialized,
    boolean lateBinding,
    boolean hasPolicy,
    List<String> searchPath) {

  public View(
      @Nullable Span definition, boolean materialized, boolean lateBinding, boolean hasPolicy) {
    this(definition, materialized, lateBinding, hasPolicy, List.of());
  }
}
