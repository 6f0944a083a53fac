local t = {5, 3, 8, 1}
table.insert(t, 2, 9)
table.sort(t, function(a, b) return a > b end)
table.remove(t, 1)
table.move(t, 1, 3, 2)
return table.concat(t, ", ")
