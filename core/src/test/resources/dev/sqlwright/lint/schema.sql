CREATE TABLE orders (
  id BIGINT NOT NULL PRIMARY KEY,
  customer_id BIGINT,
  region VARCHAR(8),
  status VARCHAR(16),
  total DECIMAL(12, 2),
  ordered_on DATE NOT NULL,
  shipped_on DATE
) DISTKEY (id) SORTKEY (ordered_on);
CREATE TABLE customers (id BIGINT NOT NULL PRIMARY KEY, name VARCHAR(64), region VARCHAR(8)) DISTSTYLE ALL;
CREATE TABLE archive (id BIGINT, customer_id BIGINT, total DECIMAL(12, 2));
CREATE TABLE events (user_id BIGINT, order_id BIGINT, kind VARCHAR(16), day DATE) DISTKEY (order_id);
CREATE VIEW sloppy AS SELECT * FROM orders WHERE shipped_on = NULL;
CREATE VIEW clicks AS SELECT user_id, day FROM events WHERE kind = 'click';
