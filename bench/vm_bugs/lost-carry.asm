# finding: arithmetic breaks its laws
PUSH 0xffffffffffffffffffffffffffffffff
ADD
