function add(a, b) { arguments[0] = 2; return a + b + arguments.length; }
var bound = add.bind(null, 1);
print(bound(2), add.call({}, 1, 2), add.apply(null, [3, 4]));
