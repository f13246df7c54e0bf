SELECT c.region, o.status, SUM(o.amount) AS sales, AVG(o.amount) AS usual, COUNT(*) AS orders
FROM orders o, customers c, refunds r
WHERE o.customer_id = c.id AND r.order_id = o.id AND o.day >= '2024-01-01' AND o.day < '2024-02-01'
  AND (c.segment = 'enterprise' OR c.segment = 'public')
  AND r.amount > (SELECT 1.2 * AVG(x.amount) FROM orders x WHERE x.customer_id = c.id)
GROUP BY c.region, o.status
ORDER BY 1, 2;
