match($0, /[0-9]+(\.[0-9]*)?$/) { print RSTART, RLENGTH }
$1 ~ "^(apple|pe.r)$" && $2 !~ /[^0-9]/ { print "fruit" }
