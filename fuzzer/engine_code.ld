/* For seal.sh: gathers the engine's code between two symbols, so that its frames are known in a
 * stack that has no names. Its constants are gathered too, so that its strings are not taken for
 * the target's. */
SECTIONS {
    .text 0 : {
        engine_code_begin = .;
        *(.text .text.*)
        engine_code_end = .;
    }
    .rodata 0 : {
        engine_constants_begin = .;
        *(.rodata .rodata.*)
        engine_constants_end = .;
    }
}
