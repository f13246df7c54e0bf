SELECT *
FROM shop.customers
WHERE id NOT IN (
  SELECT customer_id FROM shop.orders WHERE order_date BETWEEN '2024-01-01' AND '2024-03-31'
);
