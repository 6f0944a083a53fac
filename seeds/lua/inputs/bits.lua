local x = 0xff & 0x0f | 1 << 4
x = ~x ~ (x >> 1)
return x == 3 or x <= 4 and not x
