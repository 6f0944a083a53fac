DEBIAN := libmawk
CFLAGS := -DCELLDEBUG -DMAWK_NO_FORK -Wno-return-type
