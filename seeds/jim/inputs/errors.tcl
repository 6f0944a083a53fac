proc risky {n} {
    if {$n > 1} { error "too big: $n" }
    return -code ok $n
}
if {[catch {risky 2} message options]} {
    puts [dict get $options -code]$message
}
