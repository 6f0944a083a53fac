# Pays one value to each of two receivers, with the bug of the BEC token (2018): a value of 2^255
# wraps the total to 0, which any balance covers, and so mints tokens.
#
# Argument: value.  Storage: 1 the sender's balance, 2 and 3 the receivers'.
#
#     lpcvm run batch_transfer_unchecked.asm --arg 10 --store 1=100

    DUP
    JZ nothing_to_pay

    DUP
    PUSH 2
    MUL                 # ( value total )

    LOAD 1
    OVER
    LT                  # ( value total too_poor )
    JZ funded
    REVERT

funded:
    LOAD 1
    SWAP
    SUB
    STORE 1             # ( value )

    DUP
    LOAD 2
    ADD
    STORE 2

    LOAD 3
    ADD
    STORE 3
    STOP

nothing_to_pay:
    REVERT
