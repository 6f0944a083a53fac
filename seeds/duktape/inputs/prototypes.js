function Point(x) { this.x = x; }
Point.prototype.valueOf = function () { return this.x; };
var p = new Point(3);
print(p + 1, p == "3", Object.getPrototypeOf(p).isPrototypeOf(p));
