var s = Symbol("tag"), o = { [s]: 1, m() { return 2; } };
o[Symbol.toPrimitive] = function (hint) { return hint; };
print(o + "", Object.getOwnPropertySymbols(o).length, Symbol.keyFor(Symbol.for("k")));
