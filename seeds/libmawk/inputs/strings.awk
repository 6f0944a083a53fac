{ print length($0), substr($1, 2, 3), index($0, "p"), toupper($1) tolower("AB\t\101"), length }
