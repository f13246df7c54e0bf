package dev.sqlwright.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a name's missing parts come from.
 *
 * @param database null when it is not known, in which case any database fits
 * @param schemas tried in order; {@code public} when none is given
 */
public record SearchPath(@Nullable String database, List<String> schemas) {
  public static final SearchPath DEFAULT = new SearchPath(null, List.of());

  public SearchPath {
    schemas = schemas.isEmpty() ? List.of("public") : List.copyOf(schemas);
  }
}
