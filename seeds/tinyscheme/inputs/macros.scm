(macro (first form) (cadr form))
(define-macro (twice e) (list 'begin e e))
(twice (display (first (gensym) 2)))
(when #t 1)
