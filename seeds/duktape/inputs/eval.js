var x = 1;
with ({ y: 2 }) { eval("var z = x + y;"); }
print(new Function("a", "return a * z;")(4));
