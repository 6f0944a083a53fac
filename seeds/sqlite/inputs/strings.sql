SELECT substr(b, 2, 1), upper(b), replace(b, 'o', '00'), instr(b, 'w'), trim(b, 'o') FROM t;
SELECT printf('%5.2f %s', 1.5, 'x'), hex(zeroblob(2)), quote(x'ab'), char(955);
