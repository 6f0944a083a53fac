set double [lambda {x} { expr {$x * 2} }]
puts [$double 4]
puts [apply {{a {b 1}} { + $a $b }} 2]
alias first lindex {p q r}
puts [first 0]
