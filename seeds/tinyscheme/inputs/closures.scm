(define (counter start . rest)
  (lambda () (set! start (+ start 1)) start))
(define next (counter 5))
(begin (next) (next))
