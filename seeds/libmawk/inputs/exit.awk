NR == 2 { exit }
END { print NR, ARGC, ARGV[0]; exit 0 }
