(define table '((a . 1) (b . 2) ((c) . 3)))
(list (assq 'b table) (assoc '(c) table) (memv 2 '(1 2 3)) (equal? table table))
