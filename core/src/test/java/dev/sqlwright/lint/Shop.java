package dev.sqlwright.lint;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.lint.LintFinding;
import dev.sqlwright.api.lint.LintResult;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.config.Partition;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The tables that the rules' cases and examples read. */
final class Shop {
  static final Path FILES = Path.of("src/test/resources/dev/sqlwright/lint");

  private Shop() {}

  static Sqlwright in(Dialect dialect) throws IOException {
    Catalog catalog =
        new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
            .addText("schema.sql", Files.readString(FILES.resolve("schema.sql")))
            .addText(
                "tables.csv",
                "schema,table,rows\npublic,orders,900000000\npublic,events,9000000000\npublic,customers,50000\n")
            .build();
    Settings settings = Settings.DEFAULT.withPartitions(List.of(Partition.of("events", "day")));
    return Sqlwright.builder().dialect(dialect).catalog(catalog).settings(settings).build();
  }

  /** The errors, then the rule of each finding in alphabetical order. */
  static List<String> rules(LintResult result) {
    return Stream.concat(
            result.errors().stream().map(Problem::message),
            result.findings().stream().map(LintFinding::rule).sorted())
        .toList();
  }
}
