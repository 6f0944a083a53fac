(define (risky x) (if (pair? x) (car x) (throw "not a pair" x)))
(display (catch 'failed (risky 1)))
