CREATE TABLE public.orders (
  id BIGINT NOT NULL PRIMARY KEY, customer_id INT, day DATE, amount DECIMAL(12, 2), status VARCHAR(20), note VARCHAR(500)
) DISTKEY (id) SORTKEY (day);
CREATE TABLE public.customers (id INT NOT NULL, region VARCHAR(20), segment VARCHAR(20)) DISTSTYLE EVEN;
CREATE TABLE public.refunds (order_id BIGINT, day DATE, amount DECIMAL(12, 2)) DISTSTYLE ALL;
CREATE VIEW public.open_orders AS SELECT id, customer_id, day, amount FROM public.orders WHERE status <> 'CANCELLED';
