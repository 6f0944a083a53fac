# finding: verified code ends in stack-underflow
JMP over
back:
ADD
over:
JMP back
