-- Real tables and views, and stand-ins for the Redshift system views that describe them.
CREATE SCHEMA sales;
CREATE SCHEMA hidden;
CREATE TABLE sales.orders (id bigint NOT NULL, cust_id int, day date, amount numeric(12, 2));
CREATE TABLE sales.customers (id int, tier int, name varchar(40));
CREATE TABLE hidden.empty (id int);
CREATE VIEW sales.recent AS SELECT id, cust_id FROM sales.orders WHERE day >= '2024-01-01';
CREATE VIEW sales.guarded AS SELECT * FROM sales.customers;

CREATE TABLE svv_redshift_databases (database_name varchar(128), database_type varchar(32));
INSERT INTO svv_redshift_databases VALUES (current_database(), 'local'), ('datashare', 'shared');

CREATE TABLE svv_table_info (
  "database" text, "schema" text, table_id oid, "table" text, encoded text, diststyle text,
  sortkey1 text, sortkey1_enc char(32), size bigint, unsorted numeric(5, 2), stats_off numeric(5, 2),
  tbl_rows numeric(38, 0), skew_rows numeric(19, 2));
INSERT INTO svv_table_info VALUES
  (current_database(), 'sales', 108, 'orders', 'Y', 'AUTO(KEY(cust_id))', 'day', 'az64', 420000, 12.5, 0, 2000000000, 1.1),
  (current_database(), 'sales', 109, 'customers', 'Y', 'ALL', 'AUTO(SORTKEY)', NULL, 800, NULL, 0, 5000000, NULL);

CREATE VIEW svv_redshift_columns AS
SELECT current_database() AS database_name, nspname AS schema_name, relname AS table_name,
  attname AS column_name, attnum AS ordinal_position, format_type(atttypid, atttypmod) AS data_type,
  CASE WHEN attnotnull THEN 'NO' ELSE '' END AS is_nullable, 'az64' AS encoding,
  relname = 'orders' AND attname = 'cust_id' AS distkey,
  CASE relname || '.' || attname WHEN 'orders.day' THEN 1 WHEN 'orders.id' THEN 2 ELSE 0 END AS sortkey
FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
WHERE attnum > 0 AND NOT attisdropped AND nspname IN ('sales', 'hidden');

CREATE VIEW pg_class_info AS
SELECT relname, relnamespace, relkind,
  CASE relname WHEN 'orders' THEN 12 WHEN 'customers' THEN 8 ELSE 0 END AS releffectivediststyle
FROM pg_class WHERE relnamespace::regnamespace::text IN ('sales', 'hidden');

-- Redshift keeps late-binding and materialized views in pg_views, as whole CREATE statements.
CREATE VIEW public.pg_views AS
SELECT schemaname::text, viewname::text, definition FROM pg_catalog.pg_views WHERE schemaname <> 'public'
UNION ALL VALUES
  ('sales', 'late', 'create view sales.late as select url from lake.clicks with no schema binding;'),
  ('sales', 'summary', 'create materialized view sales.summary as select count(*) as n from sales.orders;');
DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET search_path = public, pg_catalog', current_database()); END $$;

CREATE FUNCTION pg_get_late_binding_view_cols() RETURNS SETOF record LANGUAGE sql
AS $$ SELECT 'sales'::name, 'late'::name, 'url'::name, 'character varying(200)'::varchar, 1 $$;

CREATE TABLE svv_external_tables AS
SELECT current_database() AS redshift_database_name, 'lake' AS schemaname, 'clicks' AS tablename,
  'TABLE' AS tabletype, 's3://lake/clicks' AS location, '{"EXTERNAL":"TRUE","numRows":"170000"}' AS parameters;
CREATE TABLE svv_external_columns AS
SELECT current_database() AS redshift_database_name, 'lake' AS schemaname, 'clicks' AS tablename, *
FROM (VALUES ('url', 'varchar(200)', 1, 0), ('day', 'date', 2, 1)) c (columnname, external_type, columnnum, part_key);

CREATE TABLE svv_rls_relation AS
SELECT current_database() AS datname, 'sales' AS relschema, 'guarded' AS relname, TRUE AS is_rls_on;
CREATE TABLE svv_attached_masking_policy (schema_name text, table_name text);

-- Other users get no rows of the policies, and an error for the sizes.
ALTER TABLE svv_rls_relation ENABLE ROW LEVEL SECURITY;
ALTER TABLE svv_attached_masking_policy ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC;
REVOKE SELECT ON svv_table_info FROM PUBLIC;
