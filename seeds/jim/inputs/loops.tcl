set sum 0
for {set i 0} {$i < 6} {incr i} {
    if {$i == 2} continue
    incr sum $i
}
while {$sum > 0} {
    if {[incr sum -4] < 3} break
}
loop k 0 6 2 { append seen $k }
