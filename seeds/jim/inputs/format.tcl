set line [format "%-5s|%04d|%6.2f|%x|%c" ab 42 3.14159 255 65]
scan "12 apples 0.5" {%d %s %f} count fruit price
puts [scan abc123 {%[a-z]%d}]
