(define xs '(2 3))
(write `(1 ,@xs ,(car xs) . end))
