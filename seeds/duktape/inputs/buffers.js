var b = new Buffer("some text");
b.writeUInt16BE(258, 1);
b.copy(b, 2, 0, 4);
print(Buffer.concat([b, b.slice(1).fill(7)]).toString(), b.readInt8(0));
