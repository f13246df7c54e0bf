package dev.sqlwright.catalog.file;

import dev.sqlwright.catalog.Layout.DistStyle;
import dev.sqlwright.catalog.Statistics;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableDraft;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.ddl.TableDefinitions;
import dev.sqlwright.catalog.rows.Numbers.Range;
import dev.sqlwright.catalog.rows.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a row shaped like SVV_TABLE_INFO. */
public final class TableRows {
  private static final String[] KEPT = {
    "table_id",
    "encoded",
    "sortkey_num",
    "pct_used",
    "empty",
    "estimated_visible_rows",
    "create_time",
    "max_varchar",
    "sortkey1_enc",
    "risk_event",
    "vacuum_sort_benefit",
    "location",
    Table.USES_INHERITANCE
  };

  private TableRows() {}

  static TableDraft read(TableName name, Row row, Cells cells) {
    TableDraft draft = new TableDraft(name);
    draft.statistics = statistics(row, cells);
    readDistribution(draft, row, cells);
    readSortKeys(draft, row);
    readIndex(draft, row, cells);
    draft.external = cells.flag(row, "is_external");
    String type = row.value(List.of("object_type", "table_type", "tabletype"));
    String kind = type == null ? "" : type.toLowerCase(Locale.ROOT);
    if (kind.contains("view") && !row.has("tabletype")) {
      draft.view = true;
      draft.materialized = kind.contains("materiali") ? Boolean.TRUE : null;
    } else if (kind.contains("external") || kind.contains("spectrum") || row.has("tabletype")) {
      draft.external();
    }
    draft.hasPolicy = cells.guard(row, "has_policy");
    if (Objects.requireNonNullElse(cells.guard(row, "is_materialized"), false)) {
      draft.materialized();
    }
    for (String field : KEPT) {
      String value = row.value(field);
      if (value != null) {
        draft.properties.put(
            field, value.endsWith("e0") ? value.substring(0, value.length() - 2) : value);
      }
    }
    return draft;
  }

  private static void readIndex(TableDraft draft, Row row, Cells cells) {
    List<String> columns = cells.list(row, "index_columns");
    if (columns == null || columns.isEmpty()) {
      return;
    }
    if (Objects.requireNonNullElse(cells.flag(row, "is_primary"), false)) {
      draft.primaryKey = List.copyOf(columns);
    } else {
      draft.indexes.add(List.copyOf(columns));
    }
  }

  private static Statistics statistics(Row row, Cells cells) {
    Double rows = cells.amount(row, Range.COUNT, "tbl_rows", "rows");
    rows = rows == null ? externalRows(row) : rows;
    Double unsorted = cells.amount(row, Range.PERCENTAGE, "unsorted");
    Double sorted = cells.amount(row, Range.PERCENTAGE, "percent_sorted", "pct_sorted");
    if (unsorted == null && sorted != null) {
      unsorted = Math.max(0, Math.round((100 - sorted) * 1e6) / 1e6);
    }
    return new Statistics(
        rows == null ? null : Long.valueOf(Math.round(rows)),
        cells.amount(row, Range.ANY, "size", "size_mb"),
        cells.amount(row, Range.PERCENTAGE, "stats_off"),
        unsorted,
        cells.amount(row, Range.ANY, "skew_rows"),
        cells.amount(row, Range.ANY, "skew_sortkey1"));
  }

  /** SVV_EXTERNAL_TABLES keeps the row count among the table's properties. */
  private static @Nullable Double externalRows(Row row) {
    String parameters = row.text("parameters");
    Matcher count =
        parameters == null
            ? null
            : Pattern.compile("\"numRows\"\\s*:\\s*\"?(\\d+)").matcher(parameters);
    return count != null && count.find() ? Double.valueOf(count.group(1)) : null;
  }

  private static void readDistribution(TableDraft draft, Row row, Cells cells) {
    String written = row.value("diststyle");
    if (written != null && !readStyle(draft, written)) {
      cells.report(row, "diststyle", "is not EVEN, ALL, KEY(column) or one of them in AUTO(...)");
    }
    String key = row.value("distkey");
    if (key != null) {
      draft.distKey(unquoted(key));
    }
  }

  /** Reads a diststyle of SVV_TABLE_INFO, and returns whether it is one. */
  public static boolean readStyle(TableDraft draft, String written) {
    String inner = inside("auto", written);
    String style = inner == null ? written : inner;
    String key = inside("key", style);
    draft.auto = inner != null;
    draft.distStyle(
        key != null ? DistStyle.KEY : TableDefinitions.distStyle(style.toLowerCase(Locale.ROOT)));
    if (key != null && !key.isEmpty()) {
      draft.distKey(unquoted(key));
    }
    return draft.distStyle != DistStyle.UNKNOWN || style.isEmpty();
  }

  public static void readSortKeys(TableDraft draft, Row row) {
    String all = row.value("sortkeys");
    String written = all == null ? row.value(List.of("sortkey1", "sortkey")) : all;
    if (written == null) {
      return;
    }
    for (String wrapper : List.of("auto", "compound", "interleaved", "sortkey")) {
      String inner = inside(wrapper, written);
      if (inner != null) {
        draft.interleaved |= wrapper.equals("interleaved");
        written = inner;
      }
    }
    List<String> keys = new ArrayList<>();
    for (String key : written.split(written.indexOf(';') < 0 ? "," : ";", -1)) {
      if (!unquoted(key).isEmpty()) {
        keys.add(unquoted(key));
      }
    }
    if (!keys.isEmpty()) {
      draft.sortKeys = List.copyOf(keys);
      draft.sortKeysPartial = all == null && keys.size() == 1;
    }
  }

  /** The {@code x} of {@code word(x)}; empty for the word alone; null for other text. */
  private static @Nullable String inside(String word, String text) {
    if (!text.regionMatches(true, 0, word, 0, word.length())) {
      return null;
    }
    String rest = text.substring(word.length()).strip();
    if (rest.startsWith("(") && rest.endsWith(")")) {
      return rest.substring(1, rest.length() - 1).strip();
    }
    return rest.isEmpty() ? "" : null;
  }

  /** Without the quotes and brackets of SQL, JSON, Python or an array literal. */
  private static String unquoted(String name) {
    int start = 0;
    int end = name.length();
    while (start < end && " \"'[{(".indexOf(name.charAt(start)) >= 0) {
      start++;
    }
    while (end > start && " \"']})".indexOf(name.charAt(end - 1)) >= 0) {
      end--;
    }
    return name.substring(start, end);
  }
}
