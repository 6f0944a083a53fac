# Reads a file of records into storage. A field of several bytes is big-endian.
#
#     RECS              the magic number
#     S n bytes         set the balance to a number of n bytes, at most 32
#     D aa              debit a 2-byte amount
#     E ssss            the end, with the sum of all the bytes before it
#
# It has two bugs, each caught by an ASSERT at the end: a debit may overdraw the balance, and
# nothing refuses bytes after the last record.
#
# Memory: 0 cursor, 1 sum of the bytes read, 2 the balance last set.  Storage: 0 balance.
#
#     lpcvm fuzz records.asm --time 5

    PUSH 4
    CALL field
    PUSH 0x52454353     # "RECS"
    EQ
    JZ refuse
record:
    CALL next           # ( tag )
    DUP
    PUSH 0x53           # 'S'
    EQ
    JZ not_set
    DROP
    CALL set
    JMP record
not_set:
    DUP
    PUSH 0x44           # 'D'
    EQ
    JZ not_debit
    DROP
    CALL debit
    JMP record
not_debit:
    PUSH 0x45           # 'E'
    EQ
    JZ refuse
    PUSH 1
    MLOAD
    PUSH 4
    CALL field
    EQ
    JZ refuse

    PUSH 2
    MLOAD
    LOAD 0
    LT
    PUSH 0
    EQ
    ASSERT              # debits have not raised the balance

    PUSH 0
    MLOAD
    INSIZE
    EQ
    ASSERT              # the whole file has been read
    STOP
refuse:
    REVERT

.func set 0 0
    CALL next
    DUP
    PUSH 33
    LT
    JZ too_long
    CALL field
    DUP
    STORE 0
    PUSH 2
    MSTORE
    RET
too_long:
    REVERT

.func debit 0 0
    LOAD 0
    PUSH 2
    CALL field
    SUB
    STORE 0
    RET

.func field 1 1         # ( size -- number )
    PUSH 0
again:
    OVER
    JZ done
    PUSH 8
    SHL
    CALL next
    OR
    SWAP
    PUSH 1
    SUB
    SWAP
    JMP again
done:
    SWAP
    DROP
    RET

# Reads a byte and adds it to the sum. Reverts at the end of the input.
.func next 0 1
    PUSH 0
    MLOAD
    DUP
    INSIZE
    LT
    JZ truncated
    DUP
    PUSH 1
    ADD
    PUSH 0
    MSTORE
    INBYTE
    DUP
    PUSH 1
    MLOAD
    ADD
    PUSH 1
    MSTORE
    RET
truncated:
    REVERT
