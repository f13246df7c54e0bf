CREATE TABLE analytics.public.fact_orders (
    order_id     BIGINT NOT NULL,
    cust_id      BIGINT NOT NULL,
    product_id   INTEGER,
    store_id     INTEGER,
    order_date   DATE NOT NULL,
    ship_date    DATE,
    status       VARCHAR(16),
    channel      VARCHAR(16),
    quantity     INTEGER,
    amount       DECIMAL(12,2),
    discount     DECIMAL(12,2),
    tax          DECIMAL(12,2),
    ship_address VARCHAR(128),
    notes        VARCHAR(128)
)
DISTKEY (cust_id)
SORTKEY (order_date);

CREATE TABLE analytics.public.dim_customer (
    cust_id BIGINT NOT NULL,
    region  VARCHAR(32),
    segment VARCHAR(32)
)
DISTSTYLE ALL;

CREATE VIEW analytics.reporting.v_orders AS
SELECT order_id, cust_id, order_date, amount, status
FROM analytics.public.fact_orders
WHERE status <> 'CANCELLED';
