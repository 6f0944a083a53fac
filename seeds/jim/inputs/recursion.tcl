proc fib {n} {
    expr {$n < 2 ? $n : [fib [- $n 1]] + [fib [- $n 2]]}
}
proc down {n} {
    if {$n} { tailcall down [- $n 1] }
    info level
}
puts [fib 4][down 3]
