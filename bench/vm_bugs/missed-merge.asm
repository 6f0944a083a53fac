# finding: the stack passes its proved depth
top:
PUSH 1
JMP top
