-- One statement to a line, on the tables of SampleTables. Its parameters follow "-- with".
-- A last ORDER BY must leave no ties.

-- The select list
SELECT 1, 'a', NULL
SELECT * FROM a
FROM b SELECT K, B.s,
SELECT b.*, a.id FROM a, b
SELECT * EXCLUDE (l, f) REPLACE (k + 1 AS k) FROM a
SELECT * EXCLUDE (a.id) FROM a JOIN b ON a.id = b.k
SELECT k + 1 AS n, n * 2 FROM b WHERE n > 1
SELECT n FROM a t(n) WHERE t.k > 0
SELECT DISTINCT f, p FROM mid
SELECT DISTINCT k, k FROM mid
SELECT DISTINCT 1 FROM mid
SELECT DISTINCT ON (k) k, id FROM mid ORDER BY k, id DESC
SELECT DISTINCT ON (s, p) id FROM mid ORDER BY id

-- Groups
SELECT k, count(*) FROM mid GROUP BY k HAVING sum(m) > 10
SELECT 1 FROM a HAVING count(*) > 3
SELECT count(*), sum(k), min(s) FROM none
SELECT s, k % 2, avg(d) FROM mid GROUP BY ALL
SELECT s AS t, count(*) n FROM mid GROUP BY t HAVING n > 30 ORDER BY n, 1
SELECT s, p, grouping(s, p), count(*) FROM mid GROUP BY ROLLUP (s, p)
SELECT s, p, grouping(p), sum(k) FROM c GROUP BY CUBE (s, p)
SELECT s, p, u, max(id) FROM mid GROUP BY u, GROUPING SETS ((s), (s, p), ())
SELECT k, count(*) FROM none GROUP BY ROLLUP (k)
SELECT id FROM mid QUALIFY row_number() OVER (PARTITION BY k ORDER BY id) = 2

-- Order and limits
SELECT k, id FROM b ORDER BY k NULLS FIRST, id DESC
SELECT f, s FROM mid ORDER BY ALL
SELECT m, s FROM mid ORDER BY ALL DESC NULLS FIRST LIMIT 50
SELECT s FROM mid ORDER BY -id LIMIT 5 OFFSET 200
SELECT id FROM mid ORDER BY id OFFSET 3 ROWS FETCH FIRST 2 ROWS ONLY
SELECT count(*) FROM (FROM big LIMIT 100 OFFSET 1450)
SELECT id FROM a LIMIT 0
SELECT * FROM (SELECT id, k FROM mid ORDER BY id LIMIT 20) WHERE k > 9

-- WITH and VALUES
WITH q AS (SELECT k, count(*) n FROM mid GROUP BY k) SELECT * FROM q WHERE n > 5
WITH q(g, n) AS (SELECT k, count(*) FROM mid GROUP BY k) SELECT * FROM q, q r WHERE q.n = r.g
WITH q AS (FROM a), r AS (SELECT q.id FROM q JOIN q z USING (k)) SELECT id FROM r WHERE id IN (SELECT k FROM q)
WITH a AS (SELECT id + 1 AS id FROM a) SELECT (WITH a AS (SELECT max(id) FROM a) FROM a), id FROM a
WITH unused AS (FROM a) SELECT 1
SELECT id, (WITH q AS (SELECT DISTINCT m FROM mid WHERE mid.k = a.k) SELECT count(*) FROM q, q r) FROM a
VALUES (1, 'a'), (2.5, NULL)
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) v(k, t) JOIN a USING (k)
SELECT id, v FROM a, (VALUES (a.k), (a.m + 1)) t(v)
VALUES ((SELECT max(id) FROM a)), (3)

-- Set operations
SELECT k FROM a UNION SELECT d FROM b
SELECT k, s FROM a UNION ALL SELECT NULL, NULL UNION ALL SELECT f, x FROM b
SELECT k, s FROM mid INTERSECT SELECT k, s FROM skew
SELECT m FROM mid INTERSECT ALL SELECT m FROM skew
SELECT f FROM mid EXCEPT SELECT f FROM a
SELECT m FROM mid EXCEPT ALL SELECT m FROM skew EXCEPT ALL SELECT u FROM b
SELECT k FROM a UNION SELECT m FROM b INTERSECT SELECT u FROM c ORDER BY 1 DESC LIMIT 4
SELECT k, s FROM a UNION ALL BY NAME SELECT p, k FROM b
SELECT k, s FROM a UNION BY NAME SELECT s, K FROM b
SELECT l FROM a UNION ALL SELECT l FROM c

-- Lists and lateral subqueries
SELECT id, unnest(l) FROM mid
SELECT unnest(l) + 1, unnest([7, 8]) FROM b
SELECT id, e FROM mid, unnest(l) t(e) WHERE e > 0
SELECT id, e FROM b LEFT JOIN unnest(l) t(e) ON true
SELECT * FROM unnest([1, NULL, 3])
SELECT id, (SELECT sum(e) FROM unnest(b.l) t(e)) FROM b
SELECT id FROM b WHERE 1 IN (SELECT unnest(l))
SELECT a.id, t.* FROM a, LATERAL (SELECT id FROM mid WHERE mid.k = a.k ORDER BY id DESC LIMIT 2) t
SELECT a.id, t.* FROM a LEFT JOIN LATERAL (SELECT b.id, a.m + b.m FROM b WHERE b.k < a.k) t ON true
SELECT a.id, n FROM a, (SELECT count(*) n FROM b WHERE b.k = a.k)

-- Subqueries
SELECT id, (SELECT max(k) FROM b), (SELECT k FROM none) FROM a
SELECT id, (SELECT count(*) + 1 FROM b WHERE b.k = a.k) FROM a
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) < 2) FROM a
SELECT id, (SELECT s FROM b WHERE b.id = a.k), (SELECT a.k + 1), (SELECT a.k) FROM a
SELECT id, (SELECT sum(b.m + a.m) FROM b WHERE b.k <> a.k) FROM a
SELECT k, (SELECT count(*) FROM b WHERE b.k = mid.k) FROM mid GROUP BY k
SELECT k FROM mid GROUP BY k HAVING count(*) > (SELECT count(*) FROM b WHERE b.m < max(mid.m))
SELECT (SELECT sum(a.k)) FROM a
SELECT sum((SELECT max(m) FROM b WHERE b.k = a.k)) FROM a
SELECT id FROM a ORDER BY (SELECT count(*) FROM b WHERE b.k = a.k), id
SELECT id, m IN (SELECT k FROM b), m NOT IN (SELECT k FROM c), m IN (SELECT k FROM none) FROM mid
SELECT id FROM mid WHERE m NOT IN (SELECT k FROM b WHERE b.s = mid.s)
SELECT id FROM mid WHERE (k, s) IN (SELECT k, s FROM b)
SELECT NULL IN (SELECT k FROM a), 1 IN (SELECT NULL), NULL IN (SELECT k FROM none)
SELECT id, m > ANY (SELECT k FROM b), m <= ALL (SELECT k FROM c), m <> ALL (SELECT k FROM b WHERE b.p = a.p) FROM a
SELECT id FROM a WHERE p OR NOT EXISTS (FROM b WHERE b.k = a.k AND EXISTS (FROM c WHERE c.m = a.m AND c.u > b.u))
SELECT id FROM a WHERE EXISTS (SELECT k FROM b WHERE b.s = a.s UNION SELECT k FROM c WHERE c.id = a.m)
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.m IN (SELECT m FROM c)

-- Parameters
SELECT k + ?, count(*) FROM mid WHERE s <> ? GROUP BY 1 HAVING count(*) > ? ORDER BY 1 LIMIT ? OFFSET ? -- with 1, 'a', 2, 5, 1
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k + ? AND b.s > ? -- with 1, 'a'
WITH q AS (SELECT DISTINCT k FROM mid WHERE id < ?) SELECT * FROM q, q r WHERE q.k = r.k + ? -- with 30, 2
SELECT id, (SELECT id FROM b WHERE b.k >= a.k + ? ORDER BY id LIMIT 1 OFFSET 1) FROM a -- with 1
SELECT id FROM a WHERE ? IN (SELECT m FROM b WHERE b.k = a.k) -- with 3
SELECT k FROM a UNION SELECT ?::INTEGER -- with 77
VALUES (1), (?) -- with 5
FROM (FROM a WHERE id > ?) SELECT id + ? -- with 2, 10

-- Joins
SELECT * FROM a JOIN b USING (k)
SELECT * FROM a LEFT JOIN b USING (k, p)
SELECT *, a.k, b.k FROM a RIGHT JOIN b USING (k)
SELECT k, a.id, b.id, c.id FROM a FULL JOIN b USING (k) FULL JOIN c USING (k)
SELECT * FROM (SELECT k, s FROM a) NATURAL FULL JOIN (SELECT m, k FROM b)
SELECT a.id, b.id, c.id FROM a CROSS JOIN b, c WHERE a.k = c.k AND b.m = c.m
SELECT a.id, b.id, c.id FROM a LEFT JOIN (b JOIN c ON b.k = c.k) ON a.m = b.m
SELECT a.id, b.id, c.id FROM a, b RIGHT JOIN c ON b.id = c.id
SELECT * FROM mid SEMI JOIN a USING (k)
SELECT * FROM a ANTI JOIN mid ON a.k = mid.k AND mid.m > a.m
SELECT a.id, none.id FROM a FULL JOIN none ON a.k = none.k
SELECT a.id, b.id FROM a FULL JOIN b ON false
SELECT a.id, b.id FROM a JOIN b ON a.f = b.f
SELECT a.id, b.id FROM a JOIN b ON a.k = b.f OR a.d = b.u
SELECT a.id, b.id FROM a JOIN b ON a.k::UBIGINT = b.m
SELECT a.id, b.id FROM a JOIN b ON a.d::DECIMAL(30,5) = b.k
SELECT a.id, b.id FROM a JOIN b ON a.day = b.day::TIMESTAMP
SELECT a.id, b.id FROM a JOIN b ON a.f::FLOAT = b.f
SELECT a.id, b.id FROM a JOIN b ON a.s IS NOT DISTINCT FROM b.s AND a.p IS NOT DISTINCT FROM b.p
SELECT a.id, b.id FROM a LEFT JOIN b ON a.s < b.s
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = NULL
SELECT b.id, mid.id FROM b FULL JOIN mid ON mid.id BETWEEN b.k AND b.k + b.m
SELECT b.id, mid.id FROM mid JOIN b ON mid.k BETWEEN b.k AND b.m
SELECT mid.id, b.id FROM mid ASOF JOIN b ON mid.s = b.s AND mid.k >= b.id
SELECT mid.id, b.id FROM mid ASOF JOIN b ON mid.f > b.id AND mid.p = b.p
SELECT mid.id, b.id FROM mid ASOF LEFT JOIN b ON mid.s = b.s AND mid.k <= b.id
SELECT a.id, big.id FROM a ASOF LEFT JOIN big ON a.m = big.m AND a.k < big.id
SELECT * FROM mid ASOF JOIN b USING (s, id)
SELECT a.id, big.* FROM a JOIN big ON big.id = a.k
SELECT a.id, sorted.id FROM a LEFT JOIN sorted ON sorted.x = a.x
SELECT id FROM big WHERE id IN (SELECT m FROM a) AND k = 1

-- Faults that were mended

-- A filter that moves below a constant column finds a constant where it was bound to a column.
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE s = c
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE c < s
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE s <> c AND x >= c
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE s IS DISTINCT FROM c
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE starts_with(s, c)
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE c LIKE s
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE s LIKE c
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE contains(s, c)
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE replace(s, c, x) > c
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE s IN (c, x)
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE greatest(s, c) = c
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE nullif(s, c) IS NULL
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE regexp_matches(x, c)
SELECT id FROM (SELECT *, 'a' AS c FROM mid) WHERE split_part(x, c, 1) = x
SELECT id FROM (SELECT *, 2.5::DOUBLE AS c FROM mid) WHERE f <= c
SELECT id FROM (SELECT *, 2.5::DOUBLE AS c FROM mid) WHERE id = 70 AND c > f
SELECT id FROM (SELECT *, 2.5::DOUBLE AS c FROM mid) WHERE f * c > c
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE k > c
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE d < c
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE k BETWEEN m AND c
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE k % c = c - 2
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE substring(x, c) > s
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE k & c = 1
SELECT id FROM (SELECT *, 3 AS c FROM mid) WHERE l[c] = 2

-- An approximate count of few values is exact.
SELECT id, approx_count_distinct(p) OVER (ORDER BY id), approx_count_distinct(1) FILTER (WHERE k > 1) OVER (ORDER BY id) FROM b

-- Two names for one column are two keys.
SELECT c0, c1, grouping(c1), count(*) FROM (SELECT k AS c0, k AS c1 FROM b) GROUP BY CUBE (c0, c1)
WITH q(c0, c1) AS (SELECT k + 1, k + 1 FROM b) SELECT c0, c1 FROM q GROUP BY ROLLUP (c0, c1)

-- What follows a limit sees only its rows.
SELECT u::BIGINT, k + 1, upper(s), f * 2, l[1] FROM (FROM mid ORDER BY id LIMIT 3)
(SELECT u FROM big ORDER BY id LIMIT 1) UNION ALL (SELECT w FROM a)

-- An aggregate without keys has a row for each outer row, even with no input.
SELECT id, day < ALL (SELECT max(day) FROM b WHERE b.k = a.m), k IN (SELECT count(*) FROM b WHERE b.k = a.m) FROM a
SELECT id, n FROM a, LATERAL (SELECT count(*) AS n FROM b WHERE b.k < a.m HAVING count(*) < 5)

-- A grouping set makes a key null, though its column has no null.
SELECT k NOT IN (SELECT id FROM a), k + 1 = ALL (SELECT id FROM one), (SELECT 9 NOT IN (SELECT c.k)) FROM c GROUP BY ROLLUP (k)
SELECT count(*) FROM c GROUP BY ROLLUP (coalesce(k, 0)) HAVING coalesce(k, 0) NOT IN (SELECT id + 100 FROM a)
SELECT k, first_value(k IGNORE NULLS) OVER w, lag(k IGNORE NULLS) OVER w, arg_min(k, coalesce(k, -1)) OVER w FROM c GROUP BY ROLLUP (k) WINDOW w AS (ORDER BY k NULLS FIRST)
SELECT k, (SELECT first(id ORDER BY c.k + id, id) FROM a), (SELECT c.k + 1 FROM one UNION SELECT c.k + 1 FROM one) FROM c GROUP BY ROLLUP (k)
