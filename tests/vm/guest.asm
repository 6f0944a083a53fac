# For test_guest_harness.c. Fails when the argument equals slot 1 and the input starts with a 7.
    LOAD 1
    EQ
    JZ done
    PUSH 0
    STORE 1             # must not outlast the run
    PUSH 0
    INBYTE
    PUSH 7
    XOR
    ASSERT
done:
