SELECT a % 3, a << 2 | 1, ~a & 0xff, -c / 2.0, abs(c), round(c, 1) FROM t;
SELECT pow(2, 10), sqrt(1e3), random() > 0;
