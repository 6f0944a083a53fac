DEBIAN := mujs
