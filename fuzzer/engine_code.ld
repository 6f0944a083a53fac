/* For seal.sh: gathers the engine's code between two symbols, so that its frames are known in a
 * stack that has no names. */
SECTIONS {
    .text 0 : {
        engine_code_begin = .;
        *(.text .text.*)
        engine_code_end = .;
    }
}
