#!/usr/bin/env bash
# annotate.sh TREE OUT: leaves SQLite's amalgamation in OUT, configured and annotated.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../common/edits.sh
source "$here/../common/edits.sh"

amalgamate() {
    command -v tclsh >/dev/null || die "SQLite needs tclsh to make its amalgamation; install tcl"
    scratch=$(mktemp --directory)
    trap 'rm -rf "$scratch"' EXIT
    ln -s "$tree" "$scratch/tree" # make cannot take spaces
    MAKEFLAGS='' make -C "$scratch" -f tree/main.mk TOP=tree BCC=clang sqlite3.c >"$scratch/log" 2>&1 ||
        die "cannot make the amalgamation; run 'make sqlite3.c' in your tree:"$'\n'"$(tail "$scratch/log")"
    cp "$scratch"/sqlite3.[ch] "$out"
}

tree=$(realpath -- "$1") out=$2
mkdir -p "$out"
if [[ -f $tree/sqlite3.c && -f $tree/sqlite3.h ]]; then
    install --mode=644 "$tree"/sqlite3.[ch] "$out"
elif [[ -f $tree/main.mk ]]; then
    amalgamate
else
    die "$tree has neither sqlite3.c and sqlite3.h nor main.mk; name the top of SQLite's source"
fi

cp "$here"/{sqlite_settings,vdbe_step,steps}.h "$here/../common/faults.h" "$out"

begin_edits "$out" "SQLite 3.40"
first_line settings sqlite3.c '#include "sqlite_settings.h"'
once line_after step-header sqlite3.c '^/\*+ Begin file vdbe\.c ' '#include "vdbe_step.h"'
once line_after unit sqlite3.c '^ *u64 nVmStep = 0;' 'VdbeUnit unit = {0};'
once line_after step sqlite3.c '^ *nVmStep\+\+;' 'vdbe_step(p, pOp, &unit);'

# Fault points. Another thread may interrupt at any time, but it matters only where SQLite looks.
once line_after fault-header sqlite3.c '^/\*+ Begin file malloc\.c ' '#include "faults.h"'
replace alloc-fault sqlite3.c '= (sqlite3GlobalConfig\.m\.x(Malloc|Realloc)\()' \
    '= FAULT("alloc") ? 0 : \1'
replace interrupt-fault sqlite3.c 'if\( (AtomicLoad\(&([A-Za-z>-]+)->u1\.isInterrupted\))' \
    'if( FAULT("interrupt") ? sqlite3_interrupt(\2), 1 : \1'

# A release has none of the pragmas of SQLITE_DEBUG, which print, and keep state outside the heap.
replace_between debug-pragmas sqlite3.c ' aPragmaName\[\] = \{' '^\};' 'defined\(SQLITE_DEBUG\)' 0
