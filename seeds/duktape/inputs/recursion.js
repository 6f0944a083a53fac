function gcd(a, b) { "use strict"; return b === 0 ? a : gcd(b, a % b); }
var f = function again(n) { return n && n + again(n - 1); };
print(gcd(12, 18), f(4));
