var p = new Proxy({ a: 1 }, { get: function (t, k) { return t[k]; }, ownKeys: function (t) { return ["a"]; } });
p.b = p.a;
print(Reflect.has(p, "b"), Reflect.ownKeys(p), Reflect.construct(Array, [2]));
