(define l (list 1 2 3))
(append l (reverse l) (cons 4 '(5 . ())))
(list (length l) (list-tail l 1) (list-ref l 2) (cadr l) (list* 1 2 l))
