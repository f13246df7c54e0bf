package dev.sqlwright.history;

import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A permanent table or view, whichever way queries spell its name. */
final class RealTable {
  private static final Pattern SYSTEM_NAME =
      Pattern.compile(
          "(pg|stl|stv|svl|svv|svcs|stcs)_.*"
              // Applications have sys_ tables of their own.
              + "|sys_(analyze|applied|auto|automatic|child|connection|copy|cross_region|datashare|external|integration|load"
              + "|mv|procedure|query|restore|schema_quota|serverless|session|spatial|stream|transaction|udf|unload|vacuum)_.*|sys_userlog");

  /** As full as it is known. */
  final TableName name;

  final @Nullable Table inCatalog;

  /** What its latest CREATE VIEW in the logs reads. */
  List<RealTable> viewSources = List.of();

  /** How many of the parts of its name the SQL or the catalog gave. */
  private int partsGiven;

  RealTable(TableName name, @Nullable Table inCatalog) {
    this.name = name;
    this.inCatalog = inCatalog;
    partsGiven = inCatalog == null ? 1 : inCatalog.name().parts().size();
  }

  void givenWith(int parts) {
    partsGiven = Math.max(partsGiven, parts);
  }

  int partsGiven() {
    return partsGiven;
  }

  String shortName() {
    List<String> parts = name.parts();
    return String.join(".", parts.subList(Math.max(0, parts.size() - partsGiven), parts.size()));
  }

  boolean isSystem() {
    String schema = partsGiven > 1 ? name.schema() : null;
    return schema == null
        ? inCatalog == null && SYSTEM_NAME.matcher(name.lowerTable()).matches()
        : schema.startsWith("pg_") || schema.equals("information_schema");
  }
}
