var re = /(\w+)@([a-z]{2,5})\.(?:com|org)$/gi;
print(re.exec("me@site.org"), re.lastIndex);
print(new RegExp("^(a|b)*?(?=c)\\1", "m").test("abc"));
