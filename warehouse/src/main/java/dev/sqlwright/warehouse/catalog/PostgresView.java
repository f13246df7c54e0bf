package dev.sqlwright.warehouse.catalog;

import java.util.List;

/** The queries that stand in for Redshift's system views on PostgreSQL. Each has a table_name. */
enum PostgresView implements CatalogQuery {
  // A filter on the names reaches both branches only if they have the same types.
  COLUMNS(
      "columns",
      "Columns, with their types and partition keys",
      """
      SELECT table_schema::name AS schema_name, table_name::name, column_name::name,
             ordinal_position::int, data_type::text, is_nullable::text,
             character_maximum_length::int, numeric_precision::int, numeric_scale::int,
             collation_name::name,
             (SELECT k.place
              FROM pg_partitioned_table p
              JOIN pg_class c ON c.oid = p.partrelid
              JOIN pg_namespace n ON n.oid = c.relnamespace
              CROSS JOIN unnest(p.partattrs::smallint[]) WITH ORDINALITY k (attnum, place)
              WHERE n.nspname = table_schema AND c.relname = table_name
                AND k.attnum = ordinal_position
              LIMIT 1) AS part_key
      FROM information_schema.columns
      UNION ALL
      SELECT n.nspname, c.relname, a.attname, a.attnum::int, format_type(a.atttypid, a.atttypmod),
             'YES'::text, NULL::int, NULL::int, NULL::int, NULLIF(l.collname, 'default'), NULL::bigint
      FROM pg_class c
      JOIN pg_namespace n ON n.oid = c.relnamespace
      JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
      LEFT JOIN pg_collation l ON l.oid = a.attcollation
      WHERE c.relkind = 'm'"""),
  // Rewrites rest on a primary key. A deferred one may be broken until COMMIT, and a parent's
  // says nothing of the rows that it inherits.
  INDEXES(
      "indexes",
      "Primary keys, and B-tree indexes on all rows",
      """
      SELECT n.nspname AS schema_name, c.relname AS table_name,
             ARRAY(SELECT a.attname
                   FROM generate_series(0, i.indnkeyatts - 1) place
                   JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[place]
                   ORDER BY place)::text AS index_columns,
             i.indisprimary AND i.indimmediate AND (c.relkind = 'p' OR NOT c.relhassubclass)
               AS is_primary
      FROM pg_index i
      JOIN pg_class c ON c.oid = i.indrelid
      JOIN pg_namespace n ON n.oid = c.relnamespace
      JOIN pg_class own ON own.oid = i.indexrelid
      JOIN pg_am method ON method.oid = own.relam
      WHERE method.amname = 'btree' AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
        AND has_any_column_privilege(c.oid, 'SELECT')"""),
  ROW_SECURITY(
      "row_security",
      "Tables with row security",
      """
      SELECT nspname AS schema_name, relname AS table_name, TRUE AS has_policy
      FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
      WHERE relrowsecurity"""),
  // pg_relation_size would be fresher, but waits for a lock on each table.
  SIZES(
      "sizes",
      "Sizes, with those of each table's partitions",
      """
      SELECT n.nspname AS schema_name, c.relname AS table_name, whole.*,
             CASE WHEN c.relkind <> 'p' AND NOT c.relispartition
                   AND c.oid IN (SELECT inhrelid FROM pg_inherits UNION SELECT inhparent FROM pg_inherits)
                  THEN 'true' END AS uses_inheritance
      FROM pg_class c
      JOIN pg_namespace n ON n.oid = c.relnamespace
      CROSS JOIN LATERAL (
        WITH RECURSIVE parts (id) AS (
          SELECT c.oid UNION SELECT inhrelid FROM pg_inherits JOIN parts ON inhparent = id)
        SELECT SUM(CASE WHEN reltuples > 0 THEN reltuples::bigint
                        WHEN pg_stat_get_live_tuples(id) > 0 THEN pg_stat_get_live_tuples(id)
                        WHEN reltuples = 0 THEN 0 END) AS tbl_rows,
               NULLIF(ROUND(SUM(relpages) * current_setting('block_size')::numeric / 1048576, 2), 0)
                 AS size_mb,
               CASE WHEN MAX(reltuples) <= 0 AND MAX(pg_stat_get_live_tuples(id)) > 0 THEN 100 END
                 AS stats_off
        FROM parts JOIN pg_class part ON part.oid = id
        WHERE relkind <> 'p') whole
      WHERE c.relkind IN ('r', 'p', 'm', 'f') AND has_any_column_privilege(c.oid, 'SELECT')"""),
  VALUES(
      "values",
      "Common values and histograms, which are never stored or shown",
      """
      SELECT DISTINCT ON (schemaname, tablename, attname)
             schemaname AS schema_name, tablename AS table_name, attname, n_distinct, null_frac,
             most_common_vals::text, most_common_freqs, histogram_bounds::text
      FROM pg_stats
      ORDER BY schemaname, tablename, attname, inherited DESC""");

  private final String viewName;
  private final String purpose;
  private final String rows;

  PostgresView(String viewName, String purpose, String rows) {
    this.viewName = viewName;
    this.purpose = purpose;
    this.rows = rows;
  }

  /**
   * Those that give what a view of Redshift's would.
   *
   * @param tables the names wanted, or none for a whole database, whose values are not read
   */
  static List<PostgresView> standingFor(SystemView view, List<String> tables) {
    return switch (view) {
      case COLUMNS -> List.of(COLUMNS, INDEXES);
      case ROW_POLICIES -> List.of(ROW_SECURITY);
      case TABLE_INFO -> tables.isEmpty() ? List.of(SIZES) : List.of(SIZES, VALUES);
      default -> List.of();
    };
  }

  @Override
  public String viewName() {
    return viewName;
  }

  @Override
  public String purpose() {
    return purpose;
  }

  @Override
  public String sql() {
    return "SELECT current_database() AS database_name, * FROM (\n"
        + rows.indent(2)
        + ") listed\nWHERE schema_name !~ '^(pg_|information_schema$)'";
  }
}
