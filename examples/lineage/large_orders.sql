INSERT INTO audit.large_orders (order_id, customer_id)
SELECT id, customer_id
FROM sales.orders
WHERE amount > 10000 AND ordered_at >= '{{ ds }}';
