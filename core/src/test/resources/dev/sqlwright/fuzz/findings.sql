-- Inputs that once broke a layer, one to a line. Each is read in every dialect.
SELECT LEVEL, id FROM e START WITH id = 1 CONNECT BY PRIOR id = boss AND LEVEL < 4
FROM t |> AGGREGATE SUM(v) AS total GROUP BY k
SELECT TIMESTAMP WITH TIME ZONE
