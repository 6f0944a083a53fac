{ print NR, NF, $1, $NF, $(NF > 1 ? 2 : 0) }
