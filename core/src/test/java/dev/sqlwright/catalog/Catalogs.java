package dev.sqlwright.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.dialect.Dialect;
import java.util.List;
import java.util.stream.Collectors;

/** Builds catalogs from pairs of a file name and its text. */
final class Catalogs {
  private Catalogs() {}

  static MergedCatalog load(SearchPath path, String... files) {
    CatalogBuilder builder = new CatalogBuilder(Dialect.REDSHIFT, path);
    for (int i = 0; i < files.length; i += 2) {
      builder.addText(files[i], files[i + 1]);
    }
    return builder.build();
  }

  static MergedCatalog load(String... files) {
    return load(SearchPath.DEFAULT, files);
  }

  static MergedCatalog clean(String... files) {
    MergedCatalog catalog = load(files);
    assertThat(catalog.errors()).isEmpty();
    return catalog;
  }

  static Table table(Catalog catalog, String name) {
    return ((Catalog.Lookup.Found) catalog.find(TableName.parse(name))).table();
  }

  static String columns(Table table) {
    return table.columns().stream()
            .map(c -> c.name() + " " + c.type().name() + (c.notNull() ? "!" : ""))
            .collect(Collectors.joining(", "))
        + (table.columnsComplete() ? "" : " ...");
  }

  static List<String> errors(MergedCatalog catalog) {
    return catalog.errors().stream().map(e -> e.line() + ": " + e.message()).toList();
  }
}
