# Reads its input as a decimal number and leaves it. Reverts on anything but digits.
#
# It has one bug: it takes the number to fit in 64 bits, and nothing limits the digits.
#
#     lpcvm fuzz decimal.asm --stop-on-finding

    INSIZE
    JZ refuse
    PUSH 0
    PUSH 0              # ( number cursor )
again:
    DUP
    INSIZE
    LT
    JZ done
    SWAP
    PUSH 10
    MUL
    OVER
    CALL digit
    ADD
    SWAP
    PUSH 1
    ADD
    JMP again
refuse:
    REVERT

done:
    DROP
    DUP
    PUSH 0x10000000000000000
    LT
    ASSERT

.func digit 1 1         # ( cursor -- value )
    INBYTE
    PUSH 0x30           # '0'; a smaller byte wraps, and so is too large
    SUB
    DUP
    PUSH 10
    LT
    JZ refuse
    RET
refuse:
    REVERT
