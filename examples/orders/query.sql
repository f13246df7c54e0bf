SELECT o.order_id, c.region, o.amount
FROM analytics.reporting.v_orders o
JOIN analytics.public.dim_customer c ON o.cust_id = c.cust_id
WHERE o.order_date >= DATE '2024-01-01' AND c.segment = 'enterprise'
