var buffer = new ArrayBuffer(16), words = new Uint16Array(buffer, 2, 4);
words.set([1, 2], 1);
new DataView(buffer).setFloat32(4, 1.5, true);
print(words.subarray(1)[0], buffer.slice(4).byteLength);
