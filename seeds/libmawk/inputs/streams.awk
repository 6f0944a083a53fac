{ print $1 > "out"; print $2 >> "log"; print | "sort" }
END { fflush("out"); close("out"); "date" | getline now; getline line < "in" }
