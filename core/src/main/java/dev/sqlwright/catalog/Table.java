package dev.sqlwright.catalog;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table or view. Everything but its name may be unknown.
 *
 * @param columnsComplete false when the table may have more columns than those listed
 * @param primaryKey as declared; Redshift does not enforce it, so it serves estimates only
 * @param hasPolicy whether a row-level or masking policy is known to be attached
 * @param capturedAt when these facts were read from a cluster, if they come from a stored copy
 * @param properties further catalog fields, which are kept and shown
 */
public record Table(
    TableName name,
    List<TableColumn> columns,
    boolean columnsComplete,
    Layout layout,
    Statistics statistics,
    List<String> primaryKey,
    boolean external,
    @Nullable View view,
    boolean hasPolicy,
    @Nullable Instant capturedAt,
    Map<String, String> properties) {
  /** A table without a policy, or a view that says whether it has one. */
  public Table(
      TableName name,
      List<TableColumn> columns,
      boolean columnsComplete,
      Layout layout,
      Statistics statistics,
      List<String> primaryKey,
      boolean external,
      @Nullable View view,
      @Nullable Instant capturedAt,
      Map<String, String> properties) {
    this(
        name,
        columns,
        columnsComplete,
        layout,
        statistics,
        primaryKey,
        external,
        view,
        view != null && view.hasPolicy(),
        capturedAt,
        properties);
  }

  private static final String REQUIRES_FILTER = "require_partition_filter";
  private static final String HIDDEN_POLICIES = "policies_hidden";
  private static final String FROM_QUERY = "columns_from_query";
  public static final String USES_INHERITANCE = "uses_inheritance";

  /** A table of which only the name is known. */
  public static Table named(TableName name) {
    return new Table(
        name,
        List.of(),
        false,
        Layout.UNKNOWN,
        Statistics.UNKNOWN,
        List.of(),
        false,
        null,
        null,
        Map.of());
  }

  public Table withColumns(List<TableColumn> changed, boolean complete) {
    return new Table(
        name,
        changed,
        complete,
        layout,
        statistics,
        primaryKey,
        external,
        view,
        hasPolicy,
        capturedAt,
        properties);
  }

  /** Whether a column that is not marked NOT NULL was declared so, and not just left unknown. */
  public boolean declaresNulls() {
    return view == null && columnsComplete && !properties.containsKey(FROM_QUERY);
  }

  /** With columns that come from the query which builds it, and so have no constraints. */
  public Table withQueryColumns(List<TableColumn> changed, boolean complete) {
    return withColumns(changed, complete).withProperty(FROM_QUERY, "true");
  }

  /** Whether it was read by a user to whom the cluster does not show all policies. */
  public boolean mayHidePolicy() {
    return properties.containsKey(HIDDEN_POLICIES);
  }

  /** Whether it is known to be a parent or a child by INHERITS. */
  public boolean usesInheritance() {
    return Boolean.parseBoolean(properties.get(USES_INHERITANCE));
  }

  public Table withPoliciesHidden() {
    return withProperty(HIDDEN_POLICIES, "true");
  }

  /** Whether its owner partitioned it without asking that each scan has a filter. */
  public boolean mayBeReadWhole() {
    return "false".equals(properties.get(REQUIRES_FILTER));
  }

  public Table toBeReadWhole() {
    return withProperty(REQUIRES_FILTER, "false");
  }

  private Table withProperty(String key, String value) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.put(key, value);
    return new Table(
        name,
        columns,
        columnsComplete,
        layout,
        statistics,
        primaryKey,
        external,
        view,
        capturedAt,
        changed);
  }

  public Table withRows(long rows) {
    Statistics known = statistics.with(new Statistics(rows, null, null, null, null, null));
    return new Table(
        name,
        columns,
        columnsComplete,
        layout,
        known,
        primaryKey,
        external,
        view,
        capturedAt,
        properties);
  }

  public Table withName(TableName changed) {
    return new Table(
        changed,
        columns,
        columnsComplete,
        layout,
        statistics,
        primaryKey,
        external,
        view,
        hasPolicy,
        capturedAt,
        properties);
  }

  /**
   * The skew_rows that it has, or had before an ALTER, with this distribution key; null if unknown.
   */
  public @Nullable Double skewOn(String columnName) {
    String former = properties.get(skewProperty(columnName));
    return columnName.equalsIgnoreCase(layout.distKey())
        ? statistics.skewRows()
        : former == null ? null : Double.valueOf(former);
  }

  static String skewProperty(String columnName) {
    return "skew_rows on " + columnName.toLowerCase(Locale.ROOT);
  }

  /** The column of exactly this name, or else of this name in another letter case. */
  public @Nullable TableColumn column(String columnName) {
    TableColumn inOtherCase = null;
    for (TableColumn column : columns) {
      if (column.name().equals(columnName)) {
        return column;
      } else if (inOtherCase == null && column.name().equalsIgnoreCase(columnName)) {
        inOtherCase = column;
      }
    }
    return inOtherCase;
  }
}
