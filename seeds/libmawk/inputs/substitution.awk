{ line = $0; sub(/p+/, "[&]", line); n = gsub(/[aeiou]/, "\\&"); gsub("r", "", $1); print n, line, $0 }
