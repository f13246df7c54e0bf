package dev.sqlwright.cli.catalog;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.catalog.CatalogListing;
import dev.sqlwright.api.catalog.CatalogListing.Entry;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.MergedCatalog;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.cli.frame.Catalogs;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;
import dev.sqlwright.cli.io.Failure;
import dev.sqlwright.cli.io.Printer;
import dev.sqlwright.cli.io.Style;
import dev.sqlwright.cli.io.TextTable;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code catalog show}. */
public final class ShowCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.of(
            "Show what a catalog holds. Name tables to see their columns and definitions.",
            "sqlwright catalog show --catalog examples/orders/schema.sql --catalog examples/orders/tables.csv",
            "sqlwright catalog show --catalog examples/orders/schema.sql fact_orders")
        .withOperands("[TABLE...]");
  }

  @Override
  public Exit run(Invocation call) {
    List<String> names = call.arguments().operands();
    for (String name : names) {
      if (name.contains(".") && Files.isRegularFile(call.environment().resolve(name))) {
        throw new Failure(name + " is a file, not a table", "write --catalog " + name);
      }
    }
    if (Catalogs.files(call).isEmpty() && !call.arguments().has(Catalogs.URL)) {
      throw new Failure(
          "there is no catalog", "name one with --catalog FILE or --url, or in .sqlwright.toml");
    }
    MergedCatalog catalog = call.catalog();
    List<Problem> errors = new ArrayList<>();
    CatalogListing listing =
        CatalogListing.of(
            names.isEmpty() ? catalog.tables() : find(names, catalog, errors), errors);
    return call.report(
        listing,
        () -> {
          if (names.isEmpty()) {
            overview(listing.tables(), call.out());
          } else {
            listing.tables().forEach(entry -> details(entry, call.out()));
          }
        });
  }

  private static List<Table> find(List<String> names, Catalog catalog, List<Problem> errors) {
    List<Table> tables = new ArrayList<>();
    for (String name : names) {
      TableName written = TableName.parse(name);
      String quoted =
          String.join(".", written.parts().stream().map(Dialect.REDSHIFT::quote).toList());
      catalog.expect(Source.of(name, "SELECT * FROM " + quoted));
      Catalog.Lookup lookup = catalog.find(written);
      if (lookup instanceof Catalog.Lookup.Found found) {
        tables.add(found.table());
      } else if (lookup instanceof Catalog.Lookup.Ambiguous several) {
        errors.add(
            Problem.at(
                "",
                0,
                name
                    + " could be any of "
                    + String.join(
                        ", ", several.candidates().stream().map(TableName::toString).toList())));
      } else {
        errors.add(Problem.at("", 0, name + " is not in the catalog"));
      }
    }
    return tables;
  }

  private static void overview(List<Entry> entries, Printer out) {
    TextTable table =
        new TextTable("Name", "Kind", ">Columns", ">Rows", ">MB", "Distribution", "Sort key");
    int views = 0;
    for (Entry entry : entries) {
      views += entry.kind().endsWith("view") ? 1 : 0;
      table.row(
          entry.name(),
          kind(entry),
          columnCount(entry),
          figure(entry.rows()),
          figure(entry.sizeMb()),
          Objects.requireNonNullElse(entry.diststyle(), "-"),
          entry.sortkeys().isEmpty() ? "-" : sortKey(entry));
    }
    if (!entries.isEmpty()) {
      table.print(out);
      out.line();
    }
    out.line(
        "Tables: "
            + TextTable.count(entries.size() - views)
            + ". Views: "
            + TextTable.count(views)
            + ".");
  }

  private static void details(Entry entry, Printer out) {
    out.text(Style.BOLD, entry.name()).line(" (" + kind(entry) + ")");
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("rows", entry.rows());
    facts.put("size in MB", entry.sizeMb());
    facts.put("distribution", entry.diststyle());
    facts.put("sort key", sortKey(entry));
    facts.put("partitioned by", String.join(", ", entry.partitionColumns()));
    facts.put("primary key", String.join(", ", entry.primaryKey()));
    facts.put("stats_off", entry.statsOff());
    facts.put("unsorted", entry.unsorted());
    facts.put("skew_rows", entry.skewRows());
    facts.put("skew_sortkey1", entry.skewSortkey1());
    facts.put("captured", entry.capturedAt());
    facts.putAll(entry.properties());
    facts.forEach(
        (label, value) -> {
          if (value != null && !value.toString().isEmpty()) {
            out.line(
                "  " + label + ": " + (value instanceof Number number ? figure(number) : value));
          }
        });
    TextTable columns = new TextTable("  Column", "Type", "");
    for (CatalogListing.Field field : entry.columns()) {
      columns.row(
          "  " + field.name(),
          Objects.requireNonNullElse(field.type(), "?"),
          field.notNull() ? "not null" : "");
    }
    if (!entry.columns().isEmpty()) {
      columns.print(out);
    }
    if (entry.definition() != null) {
      out.line("  " + entry.definition().strip().replace("\n", "\n  "));
    } else if (!entry.columnsComplete()) {
      out.line(
          entry.columns().isEmpty() ? "  Its columns are unknown." : "  It may have more columns.");
    }
    out.line();
  }

  private static String kind(Entry entry) {
    return (entry.lateBinding() ? "late-binding " : "")
        + entry.kind()
        + (entry.hasPolicy() ? " with policy" : "");
  }

  private static String columnCount(Entry entry) {
    int count = entry.columns().size();
    return entry.columnsComplete() ? Integer.toString(count) : count == 0 ? "-" : count + "+";
  }

  private static String sortKey(Entry entry) {
    return (entry.interleaved() ? "interleaved " : "") + String.join(", ", entry.sortkeys());
  }

  private static String figure(@Nullable Number number) {
    if (number == null) {
      return "-";
    }
    return number.doubleValue() == number.longValue()
        ? TextTable.count(number.longValue())
        : number.toString();
  }
}
