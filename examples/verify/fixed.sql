CREATE TEMP TABLE buyers AS SELECT DISTINCT customer_id FROM orders;

SELECT c.name
FROM customers c
LEFT JOIN buyers b ON b.customer_id = c.customer_id
WHERE b.customer_id IS NULL;
