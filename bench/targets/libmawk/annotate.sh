#!/usr/bin/env bash
# annotate.sh TREE OUT: copies libmawk's sources into OUT, with the least that makes them fit to fuzz.
# It adds no annotation, since they are built with -flpc-auto.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../../../instrument/adapters/common/edits.sh
source "$here/../../../instrument/adapters/common/edits.sh"

# These are the files of its library, but for those that reach files, processes or the environment.
sources=(
    array{,_orig,_generic,_environ_off} bi_{funct,funct_common,vars} cast cell code{,_dump}
    da_{bin,bin_helper,common,text} debug error execute fcall field_{common,exec} files
    fin_{common,exec} hash init jmp kw libmawk math{_wrap,err} memory missing num_double parse print
    re_cmpl rexp/rexp{,0,1,2,3} scan{,code} split str vars version vio_fifo zfifo zmalloc
)
for name in "${sources[@]}"; do
    cp -- "$1/src/libmawk/$name.c" "$2"
done
cp -- "$1"/src/libmawk/{*.h,rexp/rexp.h} "$here/hooks.h" "$2"
sed -Ei 's,^(#\s*include\s*[<"])(libmawk|rexp|\.\.)/,\1,' "$2"/*.[ch]

# This stands for what its configure script would write.
{
    printf '#define %s\n' 'LMAWK_VER "1.0.2"' '_XOPEN_SOURCE 700' 'TODO(text)' MAWK_HAVE_SAFE_NAN \
        P_MBROKEN_LOG_{M_0,P_0,P_1}
    echo '#include "hooks.h"'
} >"$2/conf.h"

begin_edits "$2" "libmawk 1.0.2"

# All memory comes from the harness, and none from a pool, which would hide it from the sanitizer.
for file in init.c memory.c; do
    replace allocate "$file" '= malloc\(' '= allocate(NULL, '
done
for file in init.c scan.c; do
    once replace allocate-zeroed "$file" '= calloc\((.*), 1\)' '= allocate_zeroed(\1)'
done
once replace reallocate memory.c '= realloc\(' '= allocate('
replace free memory.c '\bfree\(r\)' 'release(r)'
once replace parser-allocate parse.c 'define YYMALLOC malloc' 'define YYMALLOC(size) allocate(NULL, size)'
once replace parser-free parse.c 'define YYFREE free' 'define YYFREE release'
replace no-pool zmalloc.c 'if \(blocks > POOLSZ\)' 'if (1)'

# At the end of its input it reads a freed block, which the pool has just handed out again for the
# next file. Without the pool, every program that reads all its records would fail there.
once end_of_line next-file fin_exec.c 'fin = next_main\(MAWK, 0\);' 'fn = MAWK->main_input;'

# It reads and writes past the end of an empty program. libFuzzer and AFL++ start each process with
# such an input, and so could run no other.
once start_of_line empty-program libmawk.c 'if \(\*m->ps\.buffp == ' 'if (m->wants_to_exit) return m;'

# It finds a field's offset through an uninitialized pointer, which clang's optimizer gets wrong.
once replace offset memory.c '^#define OVERHEAD .*' '#define OVERHEAD offsetof(mawk_mm_t, data)'

# The budget covers steps, matching, and the padding that a format asks for.
once start_of_line step-budget execute.c 'switch \(cdp\+\+->op\)' 'spend(1);'
for file in rexp2.c rexp3.c; do
    once end_of_line match-budget "$file" '^reswitch:' 'spend(1);'
done
for file in array_orig.c cast.c field_exec.c; do
    replace conversion-budget "$file" '(sprintf\(x?buff, )(string\(\w+\)->str)' '\1spend_on_widths(\2)'
done
once replace format-budget print.c 'vsprintf\(ostr, fmt' 'vsprintf(ostr, spend_on_widths(fmt)'
replace star-budget print.c 'ast\[ast_cnt\+\+\] = .*;' '& spend_on_width(ast[ast_cnt - 1]);'

# Its own checks print a message and abort or exit. As assertions, their texts tell them apart.
check='__assert_fail(s, __FILE__, __LINE__, __func__);'
once replace assertion error.c 'mawk_errmsg\(MAWK, 0, "mawk_bozo: %s", s\);' "$check"
once replace regexp-assertion rexp.c 'fprintf\(stderr, .*panic.*' "$check"

# A run opens no file, prints nothing, and does not depend on the time.
once replace no-include kw.c '\{"include", +INCLUDE\},' ''
for file in libmawk.c version.c; do
    once replace no-streams "$file" 'mawk_vio_orig_setup_stdio\(.*' ''
done
once replace no-files libmawk.c 'm->vio_init = mawk_vio_orig_init;' ''
for file in error.c scan.c; do
    replace no-output "$file" '\b(v?fprintf\(stderr,|putc\(.*stderr\);).*' ';'
done
once replace fixed-seed bi_funct.c 'time\(\(time_t \*\) 0\)' 1700000000
