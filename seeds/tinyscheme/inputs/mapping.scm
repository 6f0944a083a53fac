(map + '(1 2) '(3 4))
(for-each display '(a "b" #\c))
(apply max 1 '(2 3))
(foldr + 0 '(1 2 3))
