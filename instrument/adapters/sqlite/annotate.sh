#!/usr/bin/env bash
# annotate.sh TREE OUT: leaves SQLite's amalgamation in OUT, configured and annotated.
set -euo pipefail

die() {
    echo "annotate: $*" >&2
    exit 1
}

# after ANCHOR LINE
after() {
    [[ $(grep -c "$1" "$out/sqlite3.c") == 1 ]] ||
        die "sqlite3.c does not have exactly one line like '$1'; adapt $0 to this version"
    sed -i "/$1/a $2" "$out/sqlite3.c"
}

amalgamate() {
    command -v tclsh >/dev/null || die "SQLite needs tclsh to make its amalgamation; install tcl"
    scratch=$(mktemp --directory)
    trap 'rm -rf "$scratch"' EXIT
    ln -s "$tree" "$scratch/tree" # make cannot take spaces
    MAKEFLAGS='' make -C "$scratch" -f tree/main.mk TOP=tree BCC=clang sqlite3.c >"$scratch/log" 2>&1 ||
        die "cannot make the amalgamation; run 'make sqlite3.c' in your tree:"$'\n'"$(tail "$scratch/log")"
    cp "$scratch"/sqlite3.[ch] "$out"
}

here=$(dirname "${BASH_SOURCE[0]}") tree=$(realpath -- "$1") out=$2
mkdir -p "$out"
if [[ -f $tree/sqlite3.c && -f $tree/sqlite3.h ]]; then
    install --mode=644 "$tree"/sqlite3.[ch] "$out"
elif [[ -f $tree/main.mk ]]; then
    amalgamate
else
    die "$tree has neither sqlite3.c and sqlite3.h nor main.mk; name the top of SQLite's source"
fi

cp "$here"/{sqlite_settings,vdbe_step,steps}.h "$out"
sed -i '1i #include "sqlite_settings.h"' "$out/sqlite3.c"
after '^\/\** Begin file vdbe\.c ' '#include "vdbe_step.h"'
after '^ *u64 nVmStep = 0;' 'VdbeUnit unit = {0};'
after '^ *nVmStep++;' 'vdbe_step(p, pOp, &unit);'
