namespace eval shop {
    variable stock 3
    proc sell {} {
        variable stock
        incr stock -1
    }
}
shop::sell
puts [namespace tail ::shop::stock]$::shop::stock
