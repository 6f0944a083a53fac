#!/usr/bin/env bash
# annotate.sh TREE OUT: leaves PCRE2's 8-bit library in OUT, annotated and without its JIT.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../common/edits.sh
source "$here/../common/edits.sh"

# take FILE COPY
take() {
    [[ -f $src/$1 ]] || die "$src has no $1; name the top of PCRE2's source"
    install --mode=644 "$src/$1" "$out/$2"
}

src=$1/src out=$2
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

cp "$here"/{pcre2_settings,match_step,describe_opcodes,steps}.h "$here/../common/faults.h" "$out"
sed -En '/^ +OP_END,/,/^ +OP_TABLE_LENGTH/ s/^ +OP_(\w+),.*/"\1",/p' "$out/pcre2_internal.h" \
    >"$out/opcode_names.h"

begin_edits "$out" "PCRE2 10.42"
for file in "$out"/*.c; do
    first_line settings "${file##*/}" '#include "pcre2_settings.h"'
done
if [[ -f $out/pcre2_ucptables.h ]]; then # older versions have no such file
    replace unicode-tables pcre2_tables.c '"pcre2_ucptables\.c"' '"pcre2_ucptables.h"'
fi
first_line step-header pcre2_match.c '#include "match_step.h"'
first_line step-header pcre2_dfa_match.c '#include "match_step.h"'
once line_after backtracker-step pcre2_match.c '^ *Fop = \(uint8_t\)\(\*Fecode\);' \
    'MATCH_STEP(BACKTRACKER, Fecode - mb->start_code, Fop, Frdepth);'
once line_after automaton-step pcre2_dfa_match.c '^ *codevalue = \*code;' \
    'MATCH_STEP(AUTOMATON, code - mb->start_code, codevalue, rlevel);'
last_line opcode-names pcre2_match.c '#include "describe_opcodes.h"'
first_line fault-header pcre2_context.c '#include "faults.h"'
replace alloc-fault pcre2_context.c '\bmalloc\(size\)' '(FAULT("alloc") ? NULL : &)'
