#!/usr/bin/env bash
# annotate.sh TREE OUT: leaves PCRE2's 8-bit library in OUT, annotated and without its JIT.
set -euo pipefail

die() {
    echo "annotate: $*" >&2
    exit 1
}

# take FILE COPY
take() {
    [[ -f $src/$1 ]] || die "$src has no $1; name the top of PCRE2's source"
    install --mode=644 "$src/$1" "$out/$2"
}

# after FILE ANCHOR LINE
after() {
    [[ $(grep -cs "$2" "$out/$1") == 1 ]] ||
        die "$1 does not have exactly one line like '$2'; adapt $0 to this version"
    sed -i "/$2/a $3" "$out/$1"
}

here=$(dirname "${BASH_SOURCE[0]}") src=$1/src out=$2
mkdir -p "$out"
take config.h.generic config.h
take pcre2.h.generic pcre2.h
take pcre2_chartables.c.dist pcre2_chartables.c
for file in "$src"/pcre2_*.[ch]; do
    case ${file##*/} in
    pcre2_jit_* | pcre2_dftables.c | pcre2_fuzzsupport.c | pcre2_printint.c) ;;
    pcre2_ucptables.c) take pcre2_ucptables.c pcre2_ucptables.h ;; # it is only ever included
    *) take "${file##*/}" "${file##*/}" ;;
    esac
done

cp "$here"/{pcre2_settings,match_step,steps}.h "$out"
sed -i -e '1i #include "pcre2_settings.h"' -e 's/"pcre2_ucptables\.c"/"pcre2_ucptables.h"/' "$out"/*.c
after pcre2_match.c '^ *Fop = (uint8_t)(\*Fecode);' \
    'MATCH_STEP(BACKTRACKER, Fecode - mb->start_code, Fop, Frdepth);'
after pcre2_dfa_match.c '^ *codevalue = \*code;' \
    'MATCH_STEP(AUTOMATON, code - mb->start_code, codevalue, rlevel);'
sed -i '1i #include "match_step.h"' "$out"/pcre2_{,dfa_}match.c
