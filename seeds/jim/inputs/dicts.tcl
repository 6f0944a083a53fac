set d [dict create a 1 b {c 2}]
dict set d b e 3
dict incr d a
dict for {key value} $d {
    append out $key=$value
}
dict with d { set a [dict get $b c] }
puts [dict keys [dict merge $d {z 0}]]
