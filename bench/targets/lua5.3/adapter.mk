DEBIAN := lua5.3
