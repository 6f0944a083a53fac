DEBIAN := lua5.4
