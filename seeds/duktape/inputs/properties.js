var o = Object.create({ base: 1 });
Object.defineProperty(o, "x", { value: 1, writable: true, enumerable: false, configurable: true });
print(Object.getOwnPropertyDescriptor(o, "x"), Object.getOwnPropertyNames(o));
Object.freeze(Object.assign(o, { y: 2 }));
print(Object.keys(o), Object.isSealed(o));
