var s = " Hello, w\u00f6rld\n".trim();
print(s.toUpperCase(), s.charCodeAt(1), s.substring(2, 5), s.lastIndexOf("l"));
print(s.split(", "), s.repeat(2), s.startsWith("He"), String.fromCharCode(65, 0x3b1));
