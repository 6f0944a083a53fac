UPDATE OR IGNORE w SET (b, c) = (b + 1, 'set') WHERE a = 'p';
UPDATE t SET b = u.b FROM u WHERE u.a = t.a;
