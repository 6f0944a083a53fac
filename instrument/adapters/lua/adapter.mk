NAME := lua
DEBIAN := lua5.4
# A script cannot corrupt memory, so a sanitizer would only slow its fuzzing.
GUEST_SANITIZER := none
