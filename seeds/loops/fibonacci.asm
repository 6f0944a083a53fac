# Leaves the nth Fibonacci number. The counter lives in memory, and the pair on the stack.
#
#     lpcvm run fibonacci.asm --arg 90

    PUSH 0
    MSTORE
    PUSH 0
    PUSH 1              # ( this next )
again:
    PUSH 0
    MLOAD
    DUP
    JZ done
    PUSH 1
    SUB
    PUSH 0
    MSTORE

    SWAP
    OVER
    ADD
    JMP again
done:
    DROP
    DROP
