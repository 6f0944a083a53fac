DEBIAN := tinyscheme
# The last two are Debian's.
CFLAGS := -DSTANDALONE=0 -DUSE_PLIST=1 -DUSE_ASCII_NAMES=0
