set total 1
proc add {name amount} {
    upvar $name variable
    global total
    incr variable $amount
    uplevel 1 [list set last $total]
}
add total 2
puts [info vars l*]
