proc release {reference value} { set ::released $value }
set box [ref {1 2} box release]
setref $box [list [getref $box] 3]
set box {}
collect
