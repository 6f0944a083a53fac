var n = 0;
outer: for (var i = 0; i < 3; i++) { for (;;) { if (n++ > 1) break outer; else continue outer; } }
switch (n) { case 1: n = "one"; break; case 3: n = null; default: n = void 0; }
