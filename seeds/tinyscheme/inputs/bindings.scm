(let ((a 1) (b 2))
  (let* ((c (+ a b)) (d (* c c)))
    (letrec ((f (lambda (n) (if (= n 0) d (f (- n 1))))))
      (f 3))))
