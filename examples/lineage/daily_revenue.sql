CREATE TEMP TABLE paid AS
SELECT o.customer_id, o.ordered_at::DATE AS day, o.amount - o.discount AS net
FROM sales.orders o
WHERE o.status = 'paid';

CREATE TABLE mart.daily_revenue AS
SELECT p.day, c.region_id, SUM(p.net) AS total
FROM paid p
JOIN crm.customers c ON c.id = p.customer_id
GROUP BY 1, 2;
