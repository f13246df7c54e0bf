WITH moves AS (
  SELECT customer_id, day, amount FROM open_orders WHERE day BETWEEN DATE '2024-01-01' AND '2024-03-31'
  UNION ALL
  SELECT o.customer_id, r.day, -r.amount
  FROM refunds r LEFT JOIN orders o ON o.id = r.order_id
  WHERE r.day >= DATEADD(day, -30, CURRENT_DATE) AND (r.amount > 10.5 OR r.amount IS NULL)
)
SELECT DISTINCT c.region, DATE_TRUNC('month', m.day) AS month, COUNT(*) AS moves,
       SUM(CASE WHEN m.amount > 0 THEN m.amount ELSE 0 END)::DECIMAL(18, 2) / NULLIF(COUNT(DISTINCT c.id), 0) AS sales,
       RANK() OVER (PARTITION BY c.region ORDER BY SUM(m.amount) DESC) AS place,
       (SELECT MAX(amount) FROM refunds) AS largest
FROM moves m JOIN (SELECT * FROM customers) c ON c.id = m.customer_id
WHERE c.segment IN ('enterprise', 'public') AND c.region LIKE 'E%'
  AND EXISTS (SELECT 1 FROM orders x WHERE x.customer_id = c.id AND x.day > CURRENT_DATE - INTERVAL '7 days')
  AND c.id NOT IN (SELECT customer_id FROM orders WHERE TO_CHAR(day, 'YYYY') = '2020')
GROUP BY 1, 2 HAVING SUM(m.amount) > 100
ORDER BY sales DESC LIMIT 100;
