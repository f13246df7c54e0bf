package dev.sqlwright.api.catalog;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.Result;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.Statistics;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.catalog.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a catalog holds. A null is a fact that it does not know. */
public record CatalogListing(List<Entry> tables, List<Problem> errors) implements Result {
  /**
   * One table or view.
   *
   * @param kind "table", "external table", "view" or "materialized view"
   * @param diststyle as SVV_TABLE_INFO writes it, such as {@code AUTO(KEY(id))}
   * @param columnsComplete false when it may have more columns than those listed
   * @param capturedAt when it was read from the cluster, if it comes from a table repository
   */
  public record Entry(
      String name,
      String kind,
      @Nullable Long rows,
      @Nullable Double sizeMb,
      @Nullable String diststyle,
      @Nullable String distkey,
      List<String> sortkeys,
      boolean interleaved,
      List<String> partitionColumns,
      List<String> primaryKey,
      @Nullable Double statsOff,
      @Nullable Double unsorted,
      @Nullable Double skewRows,
      @Nullable Double skewSortkey1,
      List<Field> columns,
      boolean columnsComplete,
      @Nullable String definition,
      boolean lateBinding,
      boolean hasPolicy,
      @Nullable Instant capturedAt,
      Map<String, String> properties) {}

  /** One column. */
  public record Field(
      String name,
      @Nullable String type,
      boolean notNull,
      @Nullable String encoding,
      @Nullable Double distinctValues) {}

  public static CatalogListing of(List<Table> tables, List<Problem> errors) {
    List<Entry> entries = new ArrayList<>(tables.size());
    for (Table table : tables) {
      entries.add(entry(table));
    }
    return new CatalogListing(entries, errors);
  }

  private static Entry entry(Table table) {
    List<Field> fields = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      String type = column.type().kind() == SqlType.Kind.UNKNOWN ? null : column.type().name();
      fields.add(
          new Field(
              column.name(), type, column.notNull(), column.encoding(), column.distinctValues()));
    }
    Statistics figures = table.statistics();
    Layout layout = table.layout();
    View view = table.view();
    return new Entry(
        table.name().toString(),
        kind(table),
        figures.rows(),
        figures.sizeMb(),
        style(layout),
        layout.distKey(),
        layout.sortKeys(),
        layout.interleaved(),
        layout.partitionColumns(),
        table.primaryKey(),
        figures.statsOff(),
        figures.unsorted(),
        figures.skewRows(),
        figures.skewSortKey(),
        fields,
        table.columnsComplete(),
        view == null || view.definition() == null ? null : view.definition().text(),
        view != null && view.lateBinding(),
        view != null && view.hasPolicy(),
        table.capturedAt(),
        table.properties());
  }

  private static String kind(Table table) {
    if (table.view() != null) {
      return table.view().materialized() ? "materialized view" : "view";
    }
    return table.external() ? "external table" : "table";
  }

  private static @Nullable String style(Layout layout) {
    if (layout.distStyle() == Layout.DistStyle.UNKNOWN) {
      return layout.auto() ? "AUTO" : null;
    }
    String style =
        layout.distStyle() + (layout.distKey() == null ? "" : "(" + layout.distKey() + ")");
    return layout.auto() ? "AUTO(" + style + ")" : style;
  }
}
