set command {list a b}
set result [eval $command c]
set name result
puts [subst -nocommands {$name is [set $name]\t}]
puts [llength [list {*}$result {*}{d e}]]
