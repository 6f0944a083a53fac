-- Checks a railway ticket's code, one rule after another, and prices it. The rules run the same
-- few opcodes, so SQLite's own edges hardly show which of them an input has passed.
CREATE TABLE sales(code TEXT, fare INTEGER CONSTRAINT fare_is_positive CHECK(fare > 0));

INSERT INTO sales
SELECT ?1, CASE substr(?1, 4, 1) WHEN 'F' THEN 90 WHEN 'S' THEN 50 END
         - CASE substr(?1, 6, 2) WHEN 'CH' THEN 30 WHEN 'SR' THEN 20 ELSE 0 END
         - CASE substr(?1, 9, 3) WHEN 'WKD' THEN 10 WHEN 'NGT' THEN 15 ELSE 0 END
         - CASE substr(?1, 13, 4) WHEN 'CLUB' THEN 5 ELSE 0 END
WHERE substr(?1, 1, 2) = 'RT'
  AND substr(?1, 3, 1) = '-'
  AND substr(?1, 4, 1) IN ('F', 'S')
  AND substr(?1, 5, 1) = '/'
  AND substr(?1, 8, 1) = '/'
  AND substr(?1, 12, 1) = '+'
  AND substr(?1, 17, 1) = '#'
  AND substr(?1, 18, 1) = substr(?1, 4, 1)
  AND substr(?1, 19, 2) = '24'
  AND substr(?1, 21, 1) = '.'
  AND substr(?1, 22, 2) = 'EU';
