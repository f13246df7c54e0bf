CREATE TABLE shop.orders (
  id INT64 NOT NULL,
  customer_id INT64,
  order_date DATE NOT NULL,
  status STRING,
  total NUMERIC,
  note STRING
)
PARTITION BY order_date;

CREATE TABLE shop.customers (id INT64 NOT NULL, name STRING, region STRING);
