#!/bin/sh
# Probes the compiler as Autoconf does, and writes a Makefile.
set -eu

links() {
    echo "char $1(void); int main(void) { return $1() * 0; }" >conftest.c
    $CC -fno-builtin conftest.c -o conftest 2>/dev/null
}

links getpid
./conftest
# The engine's own libraries must not pass for the system's.
for absent in no_such_function json_object XXH3_64bits; do
    if links $absent; then exit 1; fi
done

cat >Makefile <<END
tool: tool.o libparser.so ; $CC tool.o -L. -lparser -Wl,-rpath,$PWD -o tool
libparser.so: parser.o ; $CC -shared -Wl,-z -Wl,defs parser.o -o libparser.so
%.o: %.c ; $CC -O2 -fPIC -Werror -c \$<
END
