#!/usr/bin/env bash
# annotate.sh TREE OUT: copies MuJS's sources into OUT, with the least that makes them fit to fuzz.
set -euo pipefail
# shellcheck source=../../../instrument/adapters/common/edits.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../instrument/adapters/common/edits.sh"

cp -- "$1"/*.[ch] "$2"
rm -- "$2"/{main,one,pp}.c

begin_edits "$2" "MuJS 1.3"
last_line header mujs.h '#include <lpcfuzz.h>'
once end_of_line step jsrun.c 'opcode = \*pc\+\+;' 'LPC_STEP(0, pc - pcstart, opcode, TOP - BOT);'
once replace collect jsrun.c 'J->gccounter > J->gcthresh' '& || LPC_FAULT("gc")'

# The budget covers steps, regular expressions, and native loops over an array's indices.
spend='{ void spend(void); spend(); }'
once end_of_line step-budget jsrun.c 'opcode = \*pc\+\+;' "$spend"
once replace_between match-budget regexp.c '^static int match\(' '^}' \
    'switch \(pc->opcode\)' "$spend &"
once end_of_line index-budget jsvalue.c 'char buf\[32\], \*s = out;' "$spend"

# A run prints nothing, and does not depend on the time.
once replace no-debugger jsrun.c 'js_trap\(J, \(int\).*' ''
once replace fixed-date jsdate.c 'gettimeofday\(&tv, NULL\)' 'tv = (struct timeval){1700000000, 0}'
once replace fixed-seed jsmath.c 'time\(0\)' 0
