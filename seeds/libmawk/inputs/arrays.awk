{ for (i = 1; i <= NF; i++) seen[$i]++ }
END { delete seen["pear"]; for (word in seen) print word, seen[word]; print ("apple" in seen) }
