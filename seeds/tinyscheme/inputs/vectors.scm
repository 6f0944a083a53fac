(define v (make-vector 3 0))
(display (list v (vector 1 "two") (vector-length #(1 2)) (vector? v)))
