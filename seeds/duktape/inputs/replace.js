var s = "a1 b22".replace(/([a-z])(\d+)/g, "$2$1$&");
s = s.replace("b", function (m, at) { return m + at; });
print(s.match(/\d/g), s.search(/\s/), s.split(/\b/, 3));
