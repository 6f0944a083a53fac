proc greet {name {word hello} args} {
    return "$word $name [llength $args]"
}
proc counter {} {{n 0}} { incr n }
counter
rename greet hail
puts [hail you hi 1 2][info args hail]
