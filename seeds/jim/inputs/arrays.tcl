array set age {ann 31 bob 4}
set age(cy) 18
foreach name [array names age] {
    incr age($name)
}
unset age(bob)
puts [array size age]:[array get age a*]
