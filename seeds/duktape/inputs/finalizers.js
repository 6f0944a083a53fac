var o = { name: "cycle" };
o.self = o;
Duktape.fin(o, function (x) { print(x.name); });
o = null;
Duktape.gc();
