SELECT CASE WHEN a > 2 THEN 'big' ELSE coalesce(b, 'none') END, iif(c, 1, 0) FROM t;
SELECT CAST(b AS INTEGER), typeof(c), nullif(a, 1) FROM u;
