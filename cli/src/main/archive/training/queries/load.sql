CREATE TEMP TABLE recent AS SELECT * FROM orders WHERE day = '{{ ds }}';
INSERT INTO totals (id, amount) SELECT r.id, r.amount FROM recent r, customers c;
UPDATE totals SET amount = r.amount FROM refunds r WHERE r.order_id = totals.id;
MERGE INTO totals USING recent ON totals.id = recent.id
WHEN MATCHED THEN UPDATE SET amount = recent.amount WHEN NOT MATCHED THEN INSERT VALUES (recent.id, recent.amount);
DELETE FROM totals;
DROP TABLE recent;
SELECT (1 FROM broken;
