[.list, [4, [5]]] | flatten, transpose, [combinations], fromstream(tostream)
