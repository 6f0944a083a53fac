(display (+ 1 (* 2 3.5) (- 4) (/ 9 3)))
(list (quotient 17 5) (remainder 17 5) (modulo -7 2) (gcd 12 18) (max 1 2) (abs -3))
