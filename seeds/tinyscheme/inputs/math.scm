(list (sqrt 16) (expt 2 10) (exp 1) (atan 1 2) (floor 2.5) (round 3.5))
(list (inexact->exact 4.0) (integer? 2) #x1f #b101 #o17 1e3)
