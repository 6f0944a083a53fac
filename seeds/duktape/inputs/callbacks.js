var a = [5, 2, 8].map(function (x, i) { return x * i; });
a.sort(function (x, y) { return y - x; });
print(a.filter(Boolean).reduce(function (x, y) { return x + y; }, 0), a.some(isNaN));
