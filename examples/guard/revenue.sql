SELECT c.region, SUM(o.total) AS revenue
FROM shop.orders o
JOIN shop.customers c ON c.id = o.customer_id
WHERE FORMAT_DATE('%Y-%m', o.order_date) = '2024-03'
GROUP BY c.region;
