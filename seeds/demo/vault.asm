# A vault that speaks a small command protocol. Its input is a greeting, then commands, each a letter
# and its operands. They must come in this order, and any mistake ends the run with REVERT.
#
#     VAULT1            the greeting
#     U name ;          log in
#     P d d d d         the PIN
#     T n               turn the dial by n, once for each of three tumblers
#     K b b b b         answer the challenge, which depends on every byte so far
#     W n checksum      withdraw n coins
#     Q                 quit, at any point
#
# It has one bug, behind every lock: a withdrawal is checked against the balance without its fee.
#
# Memory: 0 cursor, 1 checksum of the bytes read, 2 stage, 3 the dial's position, 4 tumblers set.
# Storage: 0 coins paid out, of the 200 that the vault holds.

    CALL greeting
command:
    CALL next           # ( letter )

    DUP
    PUSH 0x55           # 'U'
    XOR
    JZ on_log_in

    DUP
    PUSH 0x50           # 'P'
    XOR
    JZ on_enter_pin

    DUP
    PUSH 0x54           # 'T'
    XOR
    JZ on_turn_dial

    DUP
    PUSH 0x4b           # 'K'
    XOR
    JZ on_answer_challenge

    DUP
    PUSH 0x57           # 'W'
    XOR
    JZ on_withdraw

    PUSH 0x51           # 'Q'
    XOR
    JZ quit
    REVERT

on_log_in:
    DROP
    CALL log_in
    JMP command
on_enter_pin:
    DROP
    CALL enter_pin
    JMP command
on_turn_dial:
    DROP
    CALL turn_dial
    JMP command
on_answer_challenge:
    DROP
    CALL answer_challenge
    JMP command
on_withdraw:
    DROP
    CALL withdraw
    JMP command
quit:
    STOP

# Reads a byte, and folds it into the checksum.
.func next 0 1
    PUSH 0
    MLOAD
    DUP
    PUSH 1
    ADD
    PUSH 0
    MSTORE
    INBYTE              # ( byte )

    DUP
    CALL checksum
    PUSH 31
    MUL
    ADD
    PUSH 0xff
    AND
    PUSH 1
    MSTORE              # 31 * checksum + byte
    RET

.func checksum 0 1
    PUSH 1
    MLOAD
    RET

.func greeting 0 0
    CALL next
    PUSH 0x56           # 'V'
    EQ
    JZ refuse
    CALL next
    PUSH 0x41           # 'A'
    EQ
    JZ refuse
    CALL next
    PUSH 0x55           # 'U'
    EQ
    JZ refuse
    CALL next
    PUSH 0x4c           # 'L'
    EQ
    JZ refuse
    CALL next
    PUSH 0x54           # 'T'
    EQ
    JZ refuse
    CALL next
    PUSH 0x31           # '1'
    EQ
    JZ refuse
    PUSH 1              # greeted
    PUSH 2
    MSTORE
    RET
refuse:
    REVERT

.func log_in 0 0
    PUSH 2
    MLOAD
    PUSH 1              # greeted
    EQ
    JZ refuse

    CALL next
    PUSH 0x6b           # 'k'
    EQ
    JZ refuse
    CALL next
    PUSH 0x65           # 'e'
    EQ
    JZ refuse
    CALL next
    PUSH 0x65           # 'e'
    EQ
    JZ refuse
    CALL next
    PUSH 0x70           # 'p'
    EQ
    JZ refuse
    CALL next
    PUSH 0x65           # 'e'
    EQ
    JZ refuse
    CALL next
    PUSH 0x72           # 'r'
    EQ
    JZ refuse
    CALL next
    PUSH 0x3b           # ';'
    EQ
    JZ refuse
    PUSH 2              # logged in
    PUSH 2
    MSTORE
    RET
refuse:
    REVERT

# The PIN is not stored, only a chain of hashes over its digits.
.func enter_pin 0 0
    PUSH 2
    MLOAD
    PUSH 2              # logged in
    EQ
    JZ refuse

    PUSH 17             # ( hash )
    CALL hash_digit
    DUP
    PUSH 35
    EQ
    JZ wrong_digit
    CALL hash_digit
    DUP
    PUSH 101
    EQ
    JZ wrong_digit
    CALL hash_digit
    DUP
    PUSH 126
    EQ
    JZ wrong_digit
    CALL hash_digit
    DUP
    PUSH 137
    EQ
    JZ wrong_digit
    DROP
    PUSH 3              # PIN accepted
    PUSH 2
    MSTORE
    RET
wrong_digit:
    DROP
refuse:
    REVERT

.func hash_digit 1 1
    CALL next
    XOR
    PUSH 167
    MUL
    PUSH 0xff
    AND
    RET

# The dial has 100 marks and stays where it was left. Each tumbler drops at a mark of its own.
.func turn_dial 0 0
    PUSH 2
    MLOAD
    PUSH 3              # PIN accepted
    EQ
    JZ refuse

    PUSH 3
    MLOAD
    CALL next
    ADD
    PUSH 100
    MOD
    DUP
    PUSH 3
    MSTORE              # ( position )

    PUSH 4
    MLOAD
    JZ first
    PUSH 4
    MLOAD
    PUSH 1
    XOR
    JZ second
    JMP third
first:
    PUSH 62
    EQ
    JZ refuse
    PUSH 1
    PUSH 4
    MSTORE
    RET
second:
    PUSH 19
    EQ
    JZ refuse
    PUSH 2
    PUSH 4
    MSTORE
    RET
third:
    PUSH 85
    EQ
    JZ refuse
    PUSH 4              # dialled
    PUSH 2
    MSTORE
    RET
refuse:
    REVERT

# Each byte of the answer is the checksum so far, masked with a byte of the key.
.func answer_challenge 0 0
    PUSH 2
    MLOAD
    PUSH 4              # dialled
    EQ
    JZ refuse

    CALL checksum
    CALL next
    XOR
    PUSH 0x5a
    EQ
    JZ refuse
    CALL checksum
    CALL next
    XOR
    PUSH 0xc3
    EQ
    JZ refuse
    CALL checksum
    CALL next
    XOR
    PUSH 0x17
    EQ
    JZ refuse
    CALL checksum
    CALL next
    XOR
    PUSH 0x9e
    EQ
    JZ refuse
    PUSH 5              # open
    PUSH 2
    MSTORE
    RET
refuse:
    REVERT

.func balance 0 1
    PUSH 200
    LOAD 0
    SUB
    RET

.func withdraw 0 0
    PUSH 2
    MLOAD
    PUSH 5              # open
    EQ
    JZ refuse

    CALL next           # ( amount )
    DUP
    JZ bad_amount

    DUP
    CALL balance
    PUSH 1
    ADD
    LT
    JZ bad_amount       # more than the balance

    DUP
    PUSH 50
    MOD
    PUSH 0
    EQ
    JZ bad_amount       # coins come in rolls of 50

    PUSH 150
    OVER
    LT
    JZ confirm
    PUSH 3              # a large withdrawal costs a fee
    ADD
confirm:
    CALL checksum
    CALL next
    EQ
    JZ bad_amount       # garbled on the way

    LOAD 0
    ADD
    STORE 0

    CALL balance
    PUSH 201
    LT
    ASSERT              # the balance has not wrapped below zero
    RET
bad_amount:
    DROP
refuse:
    REVERT
