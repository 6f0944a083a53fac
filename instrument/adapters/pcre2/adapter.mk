NAME := pcre2
DEBIAN := pcre2
CFLAGS ?= -O1
