var a = [3, 1, , "two"];
a.push(a.shift(), [4]);
a.splice(1, 2, 9);
a.length = 3;
print(a.concat(a.slice(-2)).reverse().join("-"), a.indexOf(9));
