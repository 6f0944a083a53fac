(define (from n) (cons-stream n (from (+ n 1))))
(head (tail (tail (from 1))))
(force (delay (* 6 7)))
