/* lld puts what link-time optimization makes after all other objects, so their order on the command
 * line cannot do these two jobs. */
OVERWRITE_SECTIONS {
    /* What counter_padding.c does for other linkers. */
    __sancov_cntrs : ALIGN(4096) { *(__sancov_cntrs) . = ALIGN(4096); }

    /* The engine takes a program over after the program's own constructors. */
    .init_array : {
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(EXCLUDE_FILE(*liblpcfuzz.a*) .init_array))
        KEEP(*(.init_array))
    }
}
