var bytes = new TextEncoder().encode("caf\xe9");
print(new TextDecoder().decode(bytes), decodeURIComponent(encodeURI("a b/\u20ac")), escape("%"));
print(Duktape.dec("base64", Duktape.enc("base64", bytes)), Duktape.enc("jx", { a: bytes }));
print(CBOR.decode(CBOR.encode({ n: [1, 2.5, "s"] })));
