{ total += $2 * $3; if ($2 > most) most = $2 }
END { print total / NR, most }
