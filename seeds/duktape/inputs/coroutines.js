var t = new Duktape.Thread(function (v) { return Duktape.Thread.yield(v + 1); });
print(Duktape.Thread.resume(t, 1));
print(Duktape.Thread.resume(t, 5));
