set a 7
set b [expr {$a * 3 + ($a << 2) % 5}]
set c [expr {$b > 10 ? sqrt($b) / 2.0 : -$a ** 2}]
incr a -2
puts [+ $a $b [expr {int($c) & 0xff}]]
