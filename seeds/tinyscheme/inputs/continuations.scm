(display (+ 1 (call/cc (lambda (k) (if (k 2) 3 4)))))
(dynamic-wind (lambda () 1) (lambda () 2) (lambda () 3))
