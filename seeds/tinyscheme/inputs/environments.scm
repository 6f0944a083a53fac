(define env (let ((x 2)) (current-environment)))
(eval '(* x x) env)
(list (defined? 'car) (get-closure-code (lambda (y) y)))
(gc)
