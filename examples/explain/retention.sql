-- How many of each month's new customers order again, by region.
WITH paid AS (
  SELECT customer_id, ordered_at, amount,
         ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY ordered_at) AS n
  FROM shop.orders
  WHERE status = 'paid'
),
first_orders AS (
  SELECT customer_id, DATE_TRUNC('month', ordered_at) AS cohort
  FROM paid
  WHERE n = 1
),
repeats AS (
  SELECT customer_id, SUM(amount) AS spent
  FROM paid
  WHERE n > 1
  GROUP BY customer_id
)
SELECT f.cohort, c.region,
       COUNT(*) AS customers,
       COUNT(r.customer_id) AS came_back,
       SUM(r.spent) AS repeat_revenue
FROM first_orders f
JOIN shop.customers c ON c.id = f.customer_id
LEFT JOIN repeats r ON r.customer_id = f.customer_id
GROUP BY f.cohort, c.region
HAVING COUNT(*) >= 50
ORDER BY f.cohort DESC;
