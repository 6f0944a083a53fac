NAME := js
DEBIAN := duktape
GUEST_SANITIZER := none
# Duktape is one file of 100,000 lines, which takes minutes at -O2.
CFLAGS ?= -O1 -g
