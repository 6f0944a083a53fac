var text = JSON.stringify({ a: [1, null, true], b: "x\t" }, null, 2);
var o = JSON.parse(text, function (k, v) { return v; });
print(JSON.stringify(o, ["a"]));
