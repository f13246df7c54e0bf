-- In the session's zone, the clocks go from 02:00 to 03:00 on 2024-03-10.
INSERT INTO f
SELECT i, NULLIF(i % 5, 4), i % 3, (ARRAY[0.7, 0.1, 1, 2])[i % 4 + 1], (ARRAY['a', 'b', NULL])[i % 3 + 1],
  'a', chr(97 + i % 3), chr(65 + i % 4), (ARRAY['a', 'A', 'b', 'B', 'c'])[i % 5 + 1],
  '2024-03-10 03:00', i % 2 = 0, '{"a": 1}'
FROM generate_series(1, 30) i;
INSERT INTO h
SELECT i, NULLIF(i % 6, 5), i % 2, (ARRAY[0.7, 0.1, 1])[i % 3 + 1], (ARRAY['a', 'A', 'b', 'B'])[i % 4 + 1],
  '2024-03-10 02:30', i % 4
FROM generate_series(1, 20) i;
INSERT INTO dim VALUES (0, 0), (1, 1), (2, 1), (NULL, 2);
INSERT INTO t SELECT i, ARRAY[1, 2, 3] FROM generate_series(1, 12) i;
CREATE FUNCTION draw() RETURNS TABLE (k INT) LANGUAGE sql AS 'SELECT nextval(''numbers'')::int % 3';
