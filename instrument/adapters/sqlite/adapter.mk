NAME := sqlite
DEBIAN := sqlite3
CFLAGS ?= -O1
