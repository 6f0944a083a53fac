#!/usr/bin/env bash
# annotate.sh TREE OUT: copies jq's sources into OUT, with the least that makes them fit to fuzz.
# It adds no annotation, since they are built with -flpc-auto.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../../../instrument/adapters/common/edits.sh
source "$here/../../../instrument/adapters/common/edits.sh"

cp -- "$1"/src/*.[ch] "$here/hooks.h" "$2"
rm -- "$2"/{main,jq_test,inject_errors}.c

# These stand for what its build would write. Regular expressions are left out, as they are
# Oniguruma's. So are jn and yn, of which one call can take many seconds.
mkdir -p "$2/src"
sed -E 's/[\\"]/\\&/g; s/.*/"&\\n"/' "$1/src/builtin.jq" >"$2/src/builtin.inc"
{
    printf '#define %s 1\n' IEEE_8087 HAVE_{ALLOCA_H,ARC4RANDOM,GETTIMEOFDAY,MEMMEM,MKSTEMP} \
        HAVE_{GMTIME_R,LOCALTIME_R,STRFTIME,STRPTIME,TIMEGM,TM_TM_GMT_OFF}
    grep -oE 'HAVE_\w+' "$1/src/libm.h" | grep -vE '_(JN|YN|POW10)$' | sed 's/.*/#define & 1/'
    printf '%s\n' '#define _GNU_SOURCE' '#include "hooks.h"'
} >"$2/config.h"

begin_edits "$2" "jq 1.6"
for file in "$2"/*.c; do
    first_line line-numbers "${file##*/}" '#line 1'
    first_line hooks "${file##*/}" '#include "config.h"'
done

# All memory comes from the harness, since a run that is cut off frees nothing.
for file in jv_alloc.c builtin.c compile.c exec_stack.h linker.c; do
    replace free "$file" '\bfree\(' 'release('
done
for file in jv_alloc.c compile.c; do
    replace duplicate "$file" '\bstrdup\(' 'duplicate('
done
replace allocate jv_alloc.c '\bmalloc\(' 'allocate(NULL, '
replace allocate-zeroed jv_alloc.c '\bcalloc\(' 'allocate_zeroed('
once replace reallocate jv_alloc.c '\brealloc\(' 'allocate('
replace sort jv_aux.c '\bqsort\(' 'sort('

# The budget covers steps, native walks over values and strings, and appends that need no memory.
once end_of_line step-budget execute.c 'uint16_t opcode = \*pc;' 'spend(1);'
once end_of_line walk-budget jv.c '^jv jv_copy\(' 'spend(1);'
once end_of_line text-budget jv_unicode.c '^const char\* jvp_utf8_next\(' 'spend(1);'
once end_of_line append-budget jv.c '^static jv jvp_string_append\(' 'spend(1);'

# jq parses all of its library for each program, and then searches it for unused functions, which
# takes far longer than a run. Here the library is parsed once, and only its used part is linked.
once replace parse-once builtin.c '^int builtins_bind\(.*' \
    'static block builtins; int parse_builtins(jq_state *jq) { block *bb = NULL;'
once replace_between keep-parsed builtin.c 'int parse_builtins\(' '^}' 'block (builtins = gen_noop)' '\1'
once replace link-used builtin.c '\*bb = block_bind\(builtins,' \
    'return 0; } int builtins_bind(jq_state *jq, block *bb) { int nerrors = 0; *bb = block_bind_referenced(builtins,'

# A run reads no file and no environment, prints nothing, and does not depend on the time.
once replace no-home builtin.c 'getenv\("HOME"\)' NULL
once end_of_line no-modules linker.c '^static jv find_lib\(' \
    'return jv_invalid_with_msg(jv_string("module not found"));'
once replace no-env builtin.c '\*\*e = environ' '**e = (char *[]){NULL}'
once replace no-env-variable compile.c 'environ\[i\] != NULL' 0
once replace no-output builtin.c 'jv_dumpf\(jv_copy\(input\), stderr, 0\)' \
    'jv_free(jv_dump_string(jv_copy(input), 0))'
once replace fixed-clock builtin.c 'gettimeofday\(&tv, NULL\)' '(tv = (struct timeval){1700000000, 0}, 0)'
once replace fixed-seed jv.c 'arc4random\(\)' 1
