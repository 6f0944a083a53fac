(define s (make-string 3 #\a))
(list (string-append s "c\n") (substring "hello" 1 3) (string-length s) (string? s))
