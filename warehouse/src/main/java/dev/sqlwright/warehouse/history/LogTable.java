package dev.sqlwright.warehouse.history;

import dev.sqlwright.api.history.LoggedQuery.Origin;

/** A system table of statements, and how to reach the pieces of their text. */
enum LogTable {
  SYS_QUERIES(
      Origin.SYS,
      "sys_query_history",
      "user_id",
      "start_time",
      "h.query_id AS id, h.session_id AS pid, h.database_name AS db, h.query_text AS opening",
      "WHERE TRIM(h.status) = 'success'",
      "sys_query_text t ON t.query_id = s.id"),
  STL_QUERIES(
      Origin.STL,
      "stl_query",
      "userid",
      "starttime",
      "h.query AS id, h.pid, h.\"database\" AS db, h.querytxt AS opening",
      "WHERE h.aborted = 0",
      "stl_querytext t ON t.query = s.id AND t.userid = s.userid"),
  /** CREATE TABLE AS may be here and in STL_QUERY, which alone knows whether it failed. */
  STL_DDL(
      "stl_ddltext",
      """
      LEFT JOIN {schema}stl_querytext q ON q.xid = h.xid AND q.pid = h.pid AND q.sequence = 0 AND q.text = h.text
      WHERE h.sequence = 0 AND q.xid IS NULL"""),
  /** BI tools read through cursors, whose queries are nowhere else. The rest is mostly COMMIT. */
  STL_UTILITY(
      "stl_utilitytext",
      "WHERE h.sequence = 0 AND (h.text ILIKE '%declare%' OR h.text ILIKE '%truncate%' OR h.text ILIKE '%search_path%')");

  final Origin origin;
  final String table;
  final String userField;
  final String timeField;
  private final String fields;
  private final String conditions;
  private final String pieces;

  LogTable(
      Origin origin,
      String table,
      String userField,
      String timeField,
      String fields,
      String conditions,
      String pieces) {
    this.origin = origin;
    this.table = table;
    this.userField = userField;
    this.timeField = timeField;
    this.fields = fields;
    this.conditions = conditions;
    this.pieces = pieces;
  }

  /** A table that has a row for each piece, and neither query ids nor databases. */
  LogTable(String table, String conditions) {
    this(
        Origin.STL_DDL,
        table,
        "userid",
        "starttime",
        "h.xid AS id, h.pid, CAST(NULL AS VARCHAR) AS db, h.text AS opening",
        conditions,
        table + " t ON t.xid = s.id AND t.pid = s.pid AND t.starttime = s.starttime");
  }

  /** Users below 2 are Redshift's own. */
  private String wanted(String schema, String filter) {
    return " FROM "
        + schema
        + table
        + " h "
        + conditions.replace("{schema}", schema)
        + " AND h."
        + userField
        + " > 1"
        + filter;
  }

  /**
   * The times of the latest statements.
   *
   * @param schema empty, or that of the mirror tables with its dot
   * @param filter more conditions on {@code h}
   */
  String timesSql(String schema, String filter, long limit) {
    return "SELECT h."
        + timeField
        + " AS starttime"
        + wanted(schema, filter)
        + " ORDER BY 1 DESC LIMIT "
        + limit;
  }

  /**
   * A row for each piece, in order. LISTAGG would fail on a query of more than 65,535 bytes. A
   * statement with no pieces has one row, with the opening that its own table keeps.
   */
  String piecesSql(String schema, String filter) {
    return "SELECT s.id, s.pid, s.db, s.userid, s.starttime, t.sequence, t.text, CASE WHEN t.sequence IS NULL THEN s.opening END AS opening"
        + (" FROM (SELECT "
            + fields
            + ", h."
            + userField
            + " AS userid, h."
            + timeField
            + " AS starttime"
            + wanted(schema, filter)
            + ") s")
        + (" LEFT JOIN " + schema + pieces + " ORDER BY s.starttime, s.id, s.pid, t.sequence");
  }
}
