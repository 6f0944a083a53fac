set x 5
if {$x < 3 || $x eq "none"} {
    set size small
} elseif {$x in {4 5 6} && ![info exists y]} {
    set size medium
} else {
    set size large
}
