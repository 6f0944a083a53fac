BEGIN { OFS = "-"; ORS = ";" }
NF { $2 = "x"; $5 = $1; print; NF = 2; print; $0 = "a b c"; print $3 }
