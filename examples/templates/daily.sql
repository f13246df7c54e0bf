INSERT INTO {{ params.schema }}.daily_sales
SELECT day, SUM(amount) AS total FROM orders WHERE day = '{{ ds }}' GROUP BY day
