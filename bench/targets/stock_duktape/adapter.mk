DEBIAN := duktape
CFLAGS ?= -O1 -g
