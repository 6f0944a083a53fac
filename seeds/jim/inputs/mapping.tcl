set squares [lmap n [range 1 5] { * $n $n }]
foreach {a b} $squares c {x y} {
    lappend pairs [list $a $b $c]
}
puts [lindex $pairs end 0]
