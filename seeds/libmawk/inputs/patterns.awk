/^a/ { a++ }
$2 > 5 && !/x/ || NR == 4 { b++; next }
/pear/, /root/ { c++ }
END { print a, b, c }
