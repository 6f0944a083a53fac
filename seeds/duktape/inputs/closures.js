function counter(n) { return function () { return n++; }; }
var next = counter(1);
print(next() + next(), typeof next);
