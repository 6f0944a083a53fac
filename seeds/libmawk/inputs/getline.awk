NR == 1 { getline; print $1; if ((getline line) > 0) print line, NR }
