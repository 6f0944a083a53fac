(let loop ((i 0) (sum 0))
  (if (< i 5) (loop (+ i 1) (+ sum i)) sum))
(do ((i 0 (+ i 1))) ((= i 3) 'done) (display i))
