# finding: the interpreters disagree on stack
LOAD 1
SWAP
STORE 1
LOAD 1
