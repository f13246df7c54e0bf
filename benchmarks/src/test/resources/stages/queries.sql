-- One query a line.

-- An IN list of unlike types compares by its place.
SELECT f.id FROM f, (SELECT max(k) m FROM dim) p WHERE f.r NOT IN (p.m, 0.7)
SELECT id FROM f WHERE EXISTS (SELECT 1 FROM dim WHERE dim.g = f.g AND f.r IN (f.k, 0.7))
SELECT id FROM f WHERE EXISTS (SELECT 1 FROM h WHERE h.k = f.k AND h.r IN (f.k, 0.7))
SELECT id FROM f, LATERAL (SELECT h.v FROM h WHERE h.k = f.k AND h.r IN (f.k, 0.7)) z
SELECT n FROM (SELECT 2 t, r, count(*) n FROM f GROUP BY 1, 2) z WHERE r NOT IN (t, 0.7)
WITH p AS (SELECT 0.7::real r, 2 k), q AS (SELECT r IN (k, 0.7) u FROM p) SELECT id FROM f, q WHERE b = q.u

-- Behind a column, a bare string or NULL is text.
SELECT id FROM (SELECT id, j, 'a' AS t FROM f) z WHERE t || j = 'a{"a": 1}'
SELECT id FROM (SELECT id, 'a' AS t FROM f) z WHERE to_json(t)::text <> id::text
SELECT id FROM (SELECT id, c, NULL AS t FROM f) z WHERE coalesce(t, c) <> 'a '
SELECT id FROM (SELECT id, e, NULL AS t FROM f) z WHERE coalesce(t, e) <> 'a'
SELECT id FROM (SELECT id, c, 'b' AS t FROM f) z WHERE nullif(c, t) <> 'a '
SELECT n FROM (SELECT 'b' AS t, c, count(*) n FROM f GROUP BY 1, 2) z WHERE nullif(c, t) <> 'a '
SELECT n FROM (SELECT 'a ' AS t, c, count(*) n FROM f GROUP BY 1, 2) z WHERE c <> t
WITH p AS (SELECT 'a' t), q AS (SELECT to_json(t)::text u FROM p) SELECT id FROM f, q WHERE s <> q.u

-- Behind a column, the NULL fields of rows are equal.
SELECT id FROM (SELECT id, (k, g) AS p, (k, 1) AS q FROM f) z WHERE p = q
SELECT id FROM (SELECT id, (k, g) AS p FROM f) z WHERE p IN ((1, 1), (NULL::int, 1))
SELECT z.id FROM (SELECT f.id, (h.k, f.g) AS p, (h.g, 1) q FROM f LEFT JOIN (SELECT * FROM h WHERE id < 9) h ON h.id = f.id) z WHERE p = q
SELECT n FROM (SELECT (k, g) p, count(*) n FROM f GROUP BY 1) z WHERE p = p

-- The bound compares in another order than the join.
SELECT f.id, h.id FROM f JOIN h ON f.e >= h.e AND h.e >= 'a'::text
SELECT f.id, h.id FROM f JOIN h ON f.ts >= h.ts AND h.ts >= TIMESTAMPTZ '2024-03-10 03:15'

-- WITH RECURSIVE lets a CTE read a later one.
WITH RECURSIVE a AS (SELECT k FROM b), b AS (SELECT k, g FROM f WHERE g = 1), c AS (SELECT k, count(*) n FROM a GROUP BY k) SELECT * FROM c c1 JOIN c c2 USING (k)
WITH RECURSIVE a AS (SELECT k FROM dim), dim AS (SELECT k+1 AS k FROM f WHERE g = 1), c AS (SELECT k, count(*) n FROM a GROUP BY k) SELECT * FROM c c1 JOIN c c2 USING (k)

-- No table holds a row of an unnamed type, or text of two collations.
WITH c AS (SELECT k, array_agg((id, g) ORDER BY id) ps FROM f GROUP BY k) SELECT c1.ps::text FROM c c1 JOIN c c2 USING (k)
WITH c AS (SELECT k, (k, count(*)) ps FROM f GROUP BY k) SELECT c1.ps::text FROM c c1 JOIN c c2 USING (k)
WITH z AS (SELECT id, k FROM f WHERE g = 1), c AS (SELECT k, array_agg(z ORDER BY id) ps FROM z GROUP BY k) SELECT to_json(c1.ps)::text FROM c c1 JOIN c c2 USING (k)
WITH c AS (SELECT k, lag((k, g)) OVER (ORDER BY id) ps FROM f) SELECT c1.ps::text FROM c c1 JOIN c c2 USING (k)
WITH c AS (SELECT id, u || w AS t, count(*) OVER () n FROM f) SELECT c1.t, c2.n FROM c c1 JOIN c c2 USING (id)
WITH c AS (SELECT k, (SELECT array_agg((v, g)) FROM h) ps FROM f GROUP BY k) SELECT c1.ps::text FROM c c1 JOIN c c2 USING (k)
WITH c AS (SELECT id, u t FROM f UNION ALL SELECT id, w FROM f ORDER BY 1) SELECT c1.t FROM c c1 JOIN c c2 USING (id)
WITH c AS (SELECT k, array_agg(u || w ORDER BY id) t FROM f GROUP BY k) SELECT c1.t::text FROM c c1 JOIN c c2 USING (k)
SELECT f.id, z.p::text FROM f JOIN (SELECT k, (id, g) p FROM h ORDER BY id LIMIT 2) z USING (k)

-- The caller sends a value for a parameter that nothing reads.
WITH un AS (SELECT * FROM h WHERE k = $1) SELECT id FROM f WHERE g = 1
WITH un (a, b) AS (SELECT k, v FROM h WHERE k = $1) SELECT id FROM f WHERE g = 1
WITH un AS (SELECT * FROM h WHERE k = ?) SELECT id FROM f WHERE g = 1
SELECT id FROM (SELECT id, (SELECT max(v) FROM h WHERE k = $1) m FROM f WHERE g = 1) z
SELECT id FROM (SELECT id, sum(k + $1) m FROM f WHERE g = 1 GROUP BY id) z
SELECT id FROM (SELECT id, sum(k + $1) OVER () m FROM f WHERE g = 1) z
WITH a AS (SELECT k, count(*) n, max(v) m FROM h GROUP BY k), un AS (SELECT m FROM a WHERE k = $1) SELECT id FROM f JOIN a USING (k) WHERE g = 1 AND a.k = 2
WITH a AS (SELECT k, v FROM h WHERE g = ?) SELECT id FROM (SELECT id, (SELECT max(v) FROM a) FROM f WHERE g = 1) z
SELECT id FROM (SELECT id, rank() OVER w FROM f WHERE g = 1 WINDOW w AS (PARTITION BY k + $1)) z
SELECT id FROM (SELECT id, sum(k) OVER w FROM f WHERE g = 1 WINDOW w AS (ORDER BY id ROWS $1 PRECEDING)) z

-- An unused window and the size of a sample name columns and CTEs too.
SELECT id FROM f WHERE g = 1 WINDOW w AS (PARTITION BY k)
WITH c AS (SELECT 100 p) SELECT f.id FROM f, dim TABLESAMPLE SYSTEM ((SELECT p FROM c)) WHERE f.g = 1
SELECT f.id FROM f, LATERAL (SELECT 1 FROM dim TABLESAMPLE SYSTEM (100 + 0 * f.id * length(f.s))) z WHERE f.g = 1

-- All the uses of a CTE see the same rows, though ties or a user's function decide them.
WITH a AS (SELECT id, k, lag(id) OVER (PARTITION BY k ORDER BY g) p FROM f), c AS (SELECT id, p FROM a WHERE k = 1 GROUP BY 1, 2) SELECT count(*) FROM c c1 JOIN c c2 USING (id) JOIN a x(i) ON x.i = c1.id AND x.p IS DISTINCT FROM c1.p
WITH a AS (SELECT * FROM draw()), c AS (SELECT k, count(*) n FROM f JOIN a USING (k) GROUP BY 1) SELECT count(*) FROM c c1 JOIN c c2 USING (k) JOIN a USING (k)

-- A volatile item has its effect though nothing reads it.
SELECT max(n) - min(n) FROM (SELECT nextval('numbers') n, nextval('numbers') FROM f WHERE g = 1) z
SELECT max(n) - min(n) FROM (SELECT max(nextval('numbers')) n, min(nextval('numbers')) FROM f WHERE g = 1 GROUP BY id) z

-- The CASE spares the series its step of zero.
WITH c AS (SELECT k, count(*) n FROM f, generate_series(1, 3, k) GROUP BY 1) SELECT id FROM h WHERE g = 1 AND CASE WHEN id < 0 THEN k < (SELECT max(n) FROM c) + (SELECT min(n) FROM c) ELSE true END

-- A materialized CTE keeps the letters from its reader's cast, also when it loses a reader.
WITH a AS MATERIALIZED (SELECT s FROM f WHERE s || s || s || s ~ '^[0-9]+$' OR 6 / id < 0), c AS (SELECT s, count(*) n FROM a WHERE s::int > 1 GROUP BY 1) SELECT count(*) FROM c c1 JOIN c c2 USING (s)
WITH a AS (SELECT s FROM f WHERE s || s || s || s ~ '^[0-9]+$' OR 6 / id < 0) SELECT count(s) FROM (SELECT s, (SELECT count(*) FROM a) FROM a WHERE s::int > 1) z WHERE EXISTS (SELECT 1 FROM h WHERE g = 1)

-- A materialized CTE keeps the zeros from its reader's division, also when it loses a reader.
WITH a AS MATERIALIZED (SELECT k FROM f WHERE k IN (SELECT k FROM dim WHERE k > 0) OR id < 0), c AS (SELECT k, count(*) n FROM a WHERE 6 / k > 1 GROUP BY 1) SELECT * FROM c c1 JOIN c c2 USING (k)
WITH a AS (SELECT k FROM f WHERE k IN (SELECT k FROM dim WHERE k > 0) OR id < 0) SELECT k FROM (SELECT k, (SELECT count(*) FROM a) FROM a WHERE 6 / k > 1) z WHERE EXISTS (SELECT 1 FROM h WHERE g = 1)

-- With fewer rows in f, an expression that comes before the filter would meet a zero.
WITH c AS MATERIALIZED (SELECT d.k, 100/count(f.id) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM c WHERE k = 1
SELECT * FROM (SELECT d.k, 100/count(f.id) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) c JOIN dim e ON e.k = c.k WHERE e.k IN (1, 7)
WITH c AS MATERIALIZED (SELECT k, 100/(SELECT count(*) FROM f WHERE f.k = d.k) v FROM dim d WHERE k >= 0) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, (SELECT 100/count(*) FROM f WHERE f.k = d.k) v FROM dim d WHERE k >= 0) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, v FROM dim d, LATERAL (SELECT 100/count(*) v FROM f WHERE f.k = d.k) z WHERE k >= 0) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, sum(a)/sum(b) v FROM (SELECT k, g a, 0 b FROM dim UNION ALL SELECT k, 0, id FROM f) u GROUP BY k) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, a/sum(b) OVER (PARTITION BY k) v FROM (SELECT k, g a, 0 b FROM dim UNION ALL SELECT k, 0, id FROM f) u) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, 6/k v FROM (SELECT k FROM dim EXCEPT SELECT k FROM f WHERE id = 5) u) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, 6/k v FROM dim d WHERE NOT EXISTS (SELECT 1 FROM f WHERE f.k = d.k AND id = 5)) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, 6/d.k v FROM dim d LEFT JOIN f ON f.k = d.k AND id = 5 WHERE f.id IS NULL) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, f.g, 6/coalesce(f.id, 0) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0) SELECT * FROM c WHERE g = 1 AND k = 1
WITH c AS MATERIALIZED (SELECT 'a' kind, 100/count(*) v FROM h UNION ALL SELECT 'b', 100/count(*) FROM f) SELECT * FROM c WHERE kind = 'a'
WITH r AS (SELECT k, count(*) n FROM f GROUP BY ROLLUP (k)), c AS MATERIALIZED (SELECT k, 100/n v FROM r) SELECT count(*) FROM c WHERE k = 99
WITH c AS MATERIALIZED (SELECT coalesce(d.k, f.k) k, 6/count(f.id) v FROM (SELECT k FROM dim WHERE k >= 0) d FULL JOIN f ON f.k = d.k GROUP BY 1) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, ln(count(f.id)) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, 100/sum(f.id - 30) v FROM dim d JOIN (SELECT * FROM f) f ON f.id >= d.k GROUP BY 1) SELECT count(*) FROM c WHERE k >= 30
SELECT d.k FROM dim d JOIN dim t ON t.k = d.k WHERE d.k >= 0 AND t.k IN (1, 7) AND 100/(SELECT count(*) FROM f WHERE f.k = d.k) > 1
SELECT c.k FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) c JOIN dim e ON e.k = c.k WHERE e.k IN (1, 7) AND 100/c.n > 1
WITH c AS MATERIALIZED (SELECT k, (SELECT max(id/d.k) FROM t) v FROM dim d WHERE NOT EXISTS (SELECT 1 FROM f WHERE f.k = d.k AND id = 5)) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, (SELECT max(id/n) FROM t) v FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) d) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, v FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) d, LATERAL (SELECT max(id/n) v FROM t) z) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, v FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) d, generate_series(1, 2, n) v) SELECT * FROM c WHERE k = 1

-- A constant in place of a column would fail as the stage is planned.
WITH p AS MATERIALIZED (SELECT 0 z) SELECT id FROM f, p WHERE g = 1 AND CASE WHEN id < 0 THEN k > 6/z ELSE k = 1 END
WITH p AS MATERIALIZED (SELECT 'all'::text z) SELECT id FROM f, p WHERE g = 1 AND CASE WHEN id > 0 THEN k > 0 ELSE k = z::int END
WITH p AS (SELECT 0 z) SELECT id FROM f WHERE g = 1 AND CASE WHEN id < 0 THEN k > 6/(SELECT z FROM p) ELSE k = 1 END
SELECT id FROM f WHERE g = 1 AND CASE WHEN id < 0 THEN k > 6/(SELECT 0) ELSE k = 1 END
SELECT id FROM f WHERE g = 1 AND CASE WHEN id < 0 THEN k > (SELECT 'all'::text)::int ELSE k = 1 END
WITH p AS MATERIALIZED (SELECT 0 z) SELECT id FROM f, p WHERE g = 1 AND (id > 0 OR r > ln(z))
WITH c AS MATERIALIZED (SELECT id, k, g, 0 z FROM f) SELECT id FROM c WHERE g = 1 AND (id > 0 OR k > 6/z)

-- The original never computes the whole CTE.
WITH c AS NOT MATERIALIZED (SELECT k, 6/sum(k) v FROM f GROUP BY 1) SELECT (SELECT v FROM c WHERE c.k = d.k + 0), (SELECT v FROM c WHERE c.k = d.g + 0) FROM dim d WHERE k = 1
WITH c AS (SELECT k, 6/sum(k) v FROM f GROUP BY 1) SELECT (SELECT max(v) FROM c), (SELECT min(v) FROM c) FROM dim d WHERE k = 9 UNION ALL SELECT 1, 1
WITH c AS (SELECT id, 6/(id - 20) v, row_number() OVER (ORDER BY id) n FROM f) (SELECT * FROM c LIMIT 1) UNION ALL (SELECT * FROM c LIMIT 1)
WITH c AS (SELECT k, 6/sum(k) v FROM f GROUP BY 1) SELECT id FROM h WHERE g = 1 AND (id > 0 OR k < (SELECT max(v) FROM c) + (SELECT min(v) FROM c))

-- The engine divides ahead of a costlier term, and ahead of the joins of a query that it inlines.
WITH c AS MATERIALIZED (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM c WHERE 100/n > 1 AND k IN (1,7,8,9,10,11,12)
WITH c AS MATERIALIZED (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM (SELECT k, 100/n v FROM c WHERE k IN (1,7,8,9,10,11,12)) z WHERE v > 1
SELECT d.k FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1 HAVING 100/count(f.id) > 1 AND (d.k = 1 AND count(*) + 0 + 0 > 0 OR d.k = 7)
WITH c AS (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM (SELECT c.k, 100/n v FROM c JOIN dim e ON e.k = c.k WHERE e.k IN (1, 7)) z WHERE v > 1
WITH c AS (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM (SELECT c.k, n FROM c JOIN dim e ON e.k = c.k WHERE e.k IN (1, 7)) z WHERE 100/n > 1
WITH c AS (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT c.k FROM c JOIN dim e ON e.k = c.k WHERE e.k IN (1, 7) GROUP BY c.k, n HAVING 100/n > 1
WITH c AS (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM (SELECT c.k, 100/n v FROM c JOIN dim e ON e.k = c.k WHERE e.k IN (1, 7) UNION SELECT 1, 5) z WHERE v > 1
SELECT * FROM (SELECT d.k, 100/(SELECT count(*) FROM f WHERE f.k = d.k) v FROM dim d JOIN dim e ON e.k = d.k WHERE d.k >= 0 AND e.k IN (1, 7)) z WHERE v > 1

-- These fail on the NULL or the 0 of a row without its match.
WITH c AS MATERIALIZED (SELECT d.k, jsonb_object_agg(f.id, f.g) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, cardinality(array_agg(CASE WHEN f.id > 0 THEN ARRAY[1] END)) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, jsonb_build_object(f.id, 1) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT d.k, format('%I', f.s) v FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, ntile(n::int) OVER (PARTITION BY k) v FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) z) SELECT * FROM c WHERE k = 1
WITH c AS MATERIALIZED (SELECT k, (SELECT max(id) FROM (SELECT id FROM t ORDER BY 1 LIMIT n - 1) y) v FROM (SELECT d.k, count(f.id) n FROM dim d LEFT JOIN f ON f.k = d.k WHERE d.k >= 0 GROUP BY 1) z) SELECT * FROM c WHERE k = 1

-- On a table the division would be tested before its guard.
WITH w AS NOT MATERIALIZED (SELECT k, min(k) z, sum(k) y FROM f GROUP BY k), e AS (SELECT 60 / t.y n, t.y FROM w t JOIN w j ON t.k = j.z WHERE abs(t.y) > 0) SELECT s.n, s.y, count(*) FROM e s JOIN dim o ON o.k <= s.y AND s.n > 0 GROUP BY ROLLUP (s.n, s.y)
