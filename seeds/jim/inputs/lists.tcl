set items [list 3 {a b} 1]
lappend items 2
lset items 1 0 z
set items [linsert [lreplace $items 0 0 x] end-1 y]
lassign [lreverse $items] last before
puts [join [concat [lrange $items 1 end] [lrepeat 2 $last]] ,]
