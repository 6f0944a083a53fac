#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Lua 5.4's sources into OUT, and adds the hooks to them.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../common/edits.sh
source "$here/../common/edits.sh"

(($# == 2)) || die "usage: annotate.sh TREE OUT"
tree=$1 out=$2
[[ -f $tree/src/lvm.c ]] && tree=$tree/src
[[ -f $tree/lvm.c ]] || die "the tree has no lvm.c or src/lvm.c; name the folder of Lua 5.4's source"
mkdir -p "$out"
cp --no-preserve=mode -- "$tree"/l*.[ch] "$here"/{hooks,vm_hooks}.h "$out"
cd "$out"
rm -f lua.c luac.c linit.c liolib.c ltests.[ch]
sed -i 's/\r$//' ./*.[ch]

echo '#define DEB_HOST_MULTIARCH ""' >lua5.4-deb-multiarch.h

begin_edits . "Lua 5.4"
last_line hooks lua.h '#include "hooks.h"'
line_after compatibility luaconf.h '^#define luaconf_h' '#define LUA_COMPAT_5_3'
line_after vm-hooks lvm.c '^#include "lvm.h"' '#include "vm_hooks.h"'

# Where the guest is.
replace unit-field lobject.h '^} Proto;' 'uint64_t unit; &'
line_after compiled lparser.c 'luaM_shrinkvector\(L, f->upvalues,' 'hook_compiled(f);'
replace step lvm.c 'i = \*\(pc\+\+\);' \
    '& hook_step(cl->p->unit, pcRel(pc, cl->p), GET_OPCODE(i), HEIGHT);'
line_after throw ldo.c '^l_noret luaD_throw ' 'hook_throw(L, errcode);'

# What it compares.
for op in EQ LT LE; do
    line_after "compare-$op" lvm.c "vmcase\\(OP_$op\\)" 'report_values(s2v(RA(i)), vRB(i));'
done
line_after compare-EQK lvm.c 'vmcase\(OP_EQK\)' 'report_values(s2v(RA(i)), KB(i));'
for op in EQI LTI LEI GTI GEI; do
    line_after "compare-$op" lvm.c "vmcase\\(OP_$op\\)" 'report_number(s2v(RA(i)), GETARG_sB(i));'
done
line_after table-key lvm.c 'vmcase\(OP_GETTABLE\)' 'report_name(vRB(i), vRC(i));'
replace_between missing-index lvm.c 'vmcase\(OP_GETTABLE\)' vmbreak \
    'Protect\(luaV_finishget.*' '{ report_index(rb, rc); & }'
replace_between missing-field lvm.c 'vmcase\(OP_GETFIELD\)' vmbreak \
    'Protect\(luaV_finishget.*' '{ report_field(rb, rc); & }'
line_after pattern-mismatch lstrlib.c 'if \(!singlematch\(ms, s, p, ep\)\) \{' \
    'hook_mismatch(s, ms->src_end, p, ms->p_end);'
replace string-search lstrlib.c 'if \(l2 == 0\) return s1;' 'hook_search(s1, l1, s2, l2); &'

# Work that takes no steps.
line_after geti-work lapi.c '^LUA_API int lua_geti ' 'hook_work(1);'
line_after seti-work lapi.c '^LUA_API void lua_seti ' 'hook_work(1);'
line_after next-work lapi.c '^LUA_API int lua_next ' 'hook_work(1);'
line_after marking-work lgc.c '^static lu_mem propagatemark ' 'hook_work(1);'
line_after collector-work lgc.c '^void luaC_fullgc ' \
    'hook_work(gettotalbytes(G(L)) / BYTES_PER_WORK);'
line_after repeat-work lstrlib.c 'while \(n-- > 1\) \{' 'hook_work(1);'
line_after search-work lstrlib.c 'init\+\+; ' 'hook_work(1);'
line_after match-work lstrlib.c '^  init: ' 'hook_work(1);'
line_after balance-work lstrlib.c 'while \(\+\+s < ms->src_end\) \{' 'hook_work(1);'
replace character-work lstrlib.c 'if \(s >= ms->src_end\)' 'hook_work(1); &'
line_after utf8-work lutf8lib.c '^static const char \*utf8_decode .*\{' 'hook_work(1);'

# Nothing depends on an address or on the time.
replace serial-field lobject.h '^#define CommonHeader.*marked' '&; unsigned serial'
replace object-serial lgc.c 'o->tt = tt;' '& o->serial = hook_serial();'
line_after thread-serial lstate.c '^static void preinit_thread ' 'L->serial = hook_serial();'
replace object-hash ltable.c 'hashpointer\(t, o\)' 'hashpointer(t, (size_t)o->serial)'
replace function-hash ltable.c 'hashpointer\(t, f\)' 'hashpointer(t, FUNCTION_SERIAL(f))'
replace tostring-address lauxlib.c 'lua_topointer\(' 'hook_address('
replace format-address lstrlib.c 'lua_topointer\(' 'hook_address('
replace string-cache lstring.c 'point2uint\(str\)' 'cast_byte(*str)'
replace seed-address lmathlib.c '\(size_t\)L;' '0;'
replace seed-time lmathlib.c 'time\(NULL\)' FIXED_TIME
replace os-time loslib.c 'time\(NULL\)' FIXED_TIME
replace os-clock loslib.c '\)clock\(\)' ')0'

# No bytecode, and files only while a guest loads.
replace no-tmpname loslib.c 'tmpnam\(b\) ==' 'NULL =='
replace no-bytecode ldo.c 'checkmode\(L, p->mode, "binary"\)' 'checkmode(L, "t", "binary")'
replace no-stdin lauxlib.c 'lf.f = stdin;' 'return errfile(L, "open", fnameindex);'
replace loadfile-open lauxlib.c '= fopen\(' '= hook_open('
replace require-open loadlib.c '= fopen\(' '= hook_open('
