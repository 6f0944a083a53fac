# finding: the interpreters disagree on stack
PUSH 0x10000000000000000
PUSH 3
PUSH 1
PUSH 2
LT
ROT
MUL
