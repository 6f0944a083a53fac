SELECT b, count(*), sum(c), group_concat(a, '-') FROM t GROUP BY b HAVING max(a) > 1;
SELECT avg(DISTINCT a) FILTER (WHERE c > 0), total(c) FROM u;
