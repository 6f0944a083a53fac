var o = { a: 1, "b c": [2], get d() { return this.a; }, set d(v) { this.a = v; } };
o.d = 5;
for (var k in o) { print(k, o[k]); }
print("a" in o, delete o.a, o.hasOwnProperty("a"));
