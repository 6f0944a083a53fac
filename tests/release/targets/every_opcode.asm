# Uses every instruction of bytecode version 1, and leaves each result on the stack. It takes one
# argument, and reverts if that is 0.
    JZ refuse
    PUSH 0xf123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    LOAD 1
    ADD
    DUP
    STORE 0x10000000000000002
    PUSH 100
    PUSH 7
    SUB
    PUSH 100
    PUSH 7
    MUL
    PUSH 100
    PUSH 7
    DIV
    PUSH 100
    PUSH 7
    MOD
    PUSH 7
    PUSH 7
    EQ
    PUSH 7
    PUSH 100
    LT
    PUSH 100
    PUSH 7
    AND
    PUSH 100
    PUSH 7
    OR
    PUSH 100
    PUSH 7
    XOR
    PUSH 100
    PUSH 3
    SHL
    PUSH 100
    PUSH 3
    SHR
    SWAP
    OVER
    ROT
    PUSH 0
    DROP
    INSIZE
    PUSH 1
    INBYTE
    PUSH 300
    MSTORE
    PUSH 300
    MLOAD
    DUP
    ASSERT
    CALL square_and_sum
    JMP done
refuse:
    REVERT
done:
    STOP

.func square 1 1
    DUP
    MUL
    RET

.func square_and_sum 2 1
    CALL square
    ADD
    RET
