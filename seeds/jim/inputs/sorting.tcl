proc by_length {a b} { - [string length $a] [string length $b] }
set words {pear fig banana fig}
puts [lsort -command by_length $words]
puts [lsort -integer -decreasing -index 1 {{a 2} {b 10}}]
puts [lsearch -all -inline -glob [lsort -unique $words] *a*]
