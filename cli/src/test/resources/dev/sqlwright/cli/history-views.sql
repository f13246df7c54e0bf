-- Stand-ins for Redshift's query logs, and a procedure that logs a statement in all of them.
CREATE TABLE sys_query_history (
  user_id int, query_id bigint, transaction_id bigint, session_id int, database_name char(128),
  status char(10), start_time timestamp, query_text char(4000));
CREATE TABLE sys_query_text (user_id int, query_id bigint, sequence int, text char(4000));
CREATE TABLE stl_query (
  userid int, query int, xid bigint, pid int, "database" char(32), querytxt char(4000),
  starttime timestamp, aborted int);
CREATE TABLE stl_querytext (userid int, xid bigint, pid int, query int, sequence int, text char(200));
CREATE TABLE stl_ddltext (userid int, xid bigint, pid int, starttime timestamp, sequence int, text char(200));
CREATE TABLE stl_utilitytext (LIKE stl_ddltext);
CREATE SEQUENCE ids;

CREATE FUNCTION pieces(whole text, width int) RETURNS TABLE (sequence int, piece text) LANGUAGE sql
AS $$ SELECT n, substr(whole, n * width + 1, width) FROM generate_series(0, (length(whole) - 1) / width) n $$;

CREATE PROCEDURE log(who text, kind text, statement text) LANGUAGE plpgsql AS $$
DECLARE
  id int := nextval('ids');
  uid int := (SELECT usesysid FROM pg_user WHERE usename = who);
  started timestamp := timestamp '2024-03-05 10:00:00.25' + id * interval '1 minute';
  escaped text := replace(replace(replace(statement, '\', '\\'), E'\n', '\n'), E'\r', '\r');
BEGIN
  INSERT INTO sys_query_history VALUES (uid, id, id, uid, current_database(),
    CASE kind WHEN 'failed' THEN 'failed' ELSE 'success' END, started, left(escaped, 4000));
  INSERT INTO sys_query_text SELECT uid, id, * FROM pieces(escaped, 4000);
  IF kind IN ('query', 'failed', 'ctas') THEN
    INSERT INTO stl_query VALUES (uid, id, id, uid, current_database(), left(escaped, 4000), started, (kind = 'failed')::int);
    INSERT INTO stl_querytext SELECT uid, id, uid, id, * FROM pieces(escaped, 200);
  END IF;
  INSERT INTO stl_ddltext SELECT uid, id, uid, started, * FROM pieces(escaped, 200) WHERE kind IN ('ddl', 'ctas');
  INSERT INTO stl_utilitytext SELECT uid, id, uid, started, * FROM pieces(escaped, 200) WHERE kind = 'utility';
END $$;

-- As on Serverless, other users see their own SYS rows and are denied STL.
GRANT SELECT ON sys_query_history, sys_query_text TO PUBLIC;
ALTER TABLE sys_query_history ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON sys_query_history USING (user_id = current_user::regrole::int);
