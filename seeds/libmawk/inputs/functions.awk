function fill(list, n,   i) { for (i = 1; i <= n; i++) list[i] = i * i }
function join(a, b) { return a "," b }
BEGIN { fill(squares, 3); print join(squares[2], squares[3]) }
