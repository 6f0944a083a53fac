set text "key=12, other=7"
regexp {(\w+)=(\d+)} $text whole key value
puts [regexp -all -inline -nocase {[A-Z]{2,}|7$} $text]
puts [regsub -all {(\d)+} $text {<\1>}]
