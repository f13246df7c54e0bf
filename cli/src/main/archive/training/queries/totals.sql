WITH totals AS (
  SELECT customer_id, SUM(amount) AS sales FROM orders
  WHERE DATE_TRUNC('month', day) = '2024-01-01' GROUP BY customer_id
)
SELECT c.region, t.sales, RANK() OVER (PARTITION BY c.region ORDER BY t.sales) AS place
FROM totals t JOIN customers c ON c.id = t.customer_id
WHERE c.segment = 'enterprise' AND t.sales > 100
ORDER BY 2 DESC LIMIT 10;
