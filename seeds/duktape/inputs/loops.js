var sum = 0;
for (var i = 0; i < 5; i++) { sum += i; }
while (sum > 3) { sum -= 2; }
do { sum++; } while (sum < 6);
