var n = parseFloat("1.5e3") + parseInt("ff", 16) + Number("0b11");
print(n.toFixed(2), n.toString(7), n.toPrecision(3), n.toExponential(1));
print(Math.max(Math.floor(n), Math.pow(2, 0.5)), Math.random(), isFinite(1 / 0));
