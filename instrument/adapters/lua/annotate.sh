#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Lua 5.4's sources into OUT, and adds the hooks to them.
# The lines of its C files keep their numbers, so a stack trace can be read against TREE.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../common/edits.sh
source "$here/../common/edits.sh"

(($# == 2)) || die "usage: annotate.sh TREE OUT"
tree=$1 out=$2
[[ -f $tree/src/lvm.c ]] && tree=$tree/src
[[ -f $tree/lvm.c ]] || die "the tree has no lvm.c or src/lvm.c; name the folder of Lua 5.4's source"
mkdir -p "$out"
cp --no-preserve=mode -- "$tree"/l*.[ch] "$here"/*hooks.h "$here/../common/faults.h" "$out"
cd "$out"
rm -f lua.c luac.c linit.c liolib.c ltests.[ch]
sed -i 's/\r$//' ./*.[ch]

echo '#define DEB_HOST_MULTIARCH ""' >lua5.4-deb-multiarch.h

begin_edits . "Lua 5.4.0 to 5.4.8"
last_line hooks lua.h '#include "hooks.h"'
line_after compatibility luaconf.h '^#define luaconf_h' '#define LUA_COMPAT_5_3'
replace_between vm-hooks lvm.c '^#include "lvm.h"' '^$' '^$' '#include "vm_hooks.h"'

# Where the guest is.
replace unit-field lobject.h '^} Proto;' 'UNIT_FIELD &'
end_of_line compiled lparser.c 'luaM_shrinkvector\(L, f->upvalues,' 'hook_compiled(f);'
replace step lvm.c 'i = \*\(pc\+\+\);' '& STEP();'
end_of_line freed lfunc.c '^void luaF_freeproto ' 'hook_freed(f);'
end_of_line throw ldo.c '^l_noret luaD_throw ' 'hook_throw(L, errcode);'

# Fault points. The last two are Lua's own stress tests, made to act once and not at every chance.
replace alloc-fault lmem.c '\(\*g->frealloc\)\(' 'FALLIBLE(g->frealloc, '
replace buffer-fault lauxlib.c '= allocf\(' '= FALLIBLE(allocf, '
replace stress-tests llimits.h '^#if !defined\(HARD(STACK|MEM)TESTS\)' '#ifdef FIXED_GUEST'
replace gc-fault llimits.h 'pre; luaC_fullgc\(L, 0\); pos;' 'if (FAULT("gc")) { & }'
replace stack-fault llimits.h 'int sz_ = .* pos;' 'if (FAULT("stack")) { & }'

# What it compares.
for op in EQ LT LE; do
    end_of_line "compare-$op" lvm.c "vmcase\\(OP_$op\\)" 'report_values(s2v(RA(i)), vRB(i));'
done
end_of_line compare-EQK lvm.c 'vmcase\(OP_EQK\)' 'report_values(s2v(RA(i)), KB(i));'
for op in EQI LTI LEI GTI GEI; do
    end_of_line "compare-$op" lvm.c "vmcase\\(OP_$op\\)" 'report_number(s2v(RA(i)), GETARG_sB(i));'
done
end_of_line table-key lvm.c 'vmcase\(OP_GETTABLE\)' 'report_name(vRB(i), vRC(i));'
replace_between missing-index lvm.c 'vmcase\(OP_GETTABLE\)' vmbreak \
    'Protect\(luaV_finishget.*' '{ report_index(rb, rc); & }'
replace_between missing-field lvm.c 'vmcase\(OP_GETFIELD\)' vmbreak \
    'Protect\(luaV_finishget.*' '{ report_field(rb, rc); & }'
end_of_line pattern-mismatch lstrlib.c 'if \(!singlematch\(ms, s, p, ep\)\) \{' \
    'hook_mismatch(s, ms->src_end, p, ms->p_end);'
replace string-search lstrlib.c 'if \(l2 == 0\) return s1;' 'hook_search(s1, l1, s2, l2); &'

# Work that takes no steps.
end_of_line geti-work lapi.c '^LUA_API int lua_geti ' 'hook_work(1);'
end_of_line seti-work lapi.c '^LUA_API void lua_seti ' 'hook_work(1);'
end_of_line next-work lapi.c '^LUA_API int lua_next ' 'hook_work(1);'
end_of_line reader-work lzio.c '^int luaZ_fill ' 'hook_work(1);'
end_of_line marking-work lgc.c '^static lu_mem propagatemark ' 'hook_work(1);'
end_of_line collector-work lgc.c '^void luaC_fullgc ' \
    'hook_work(gettotalbytes(G(L)) / BYTES_PER_WORK);'
end_of_line repeat-work lstrlib.c 'while \(n-- > 1\) \{' 'hook_work(1);'
end_of_line search-work lstrlib.c 'init\+\+; ' 'hook_work(1);'
end_of_line match-work lstrlib.c '^  init: ' 'hook_work(1);'
end_of_line balance-work lstrlib.c 'while \(\+\+s < ms->src_end\) \{' 'hook_work(1);'
replace character-work lstrlib.c 'if \(s >= ms->src_end\)' 'hook_work(1); &'
end_of_line utf8-work lutf8lib.c '^static const char \*utf8_decode .*\{' 'hook_work(1);'

# Nothing depends on an address or on the time. Any hash is as right as an address, and the cache of
# strings compares their text before it answers.
replace address-hash ltable.c 'point2uint\(p\)' 'point2uint(hook_identity((const void *)(p)))'
replace tostring-address lauxlib.c 'lua_topointer\(L, idx\)' '(void *)hook_identity(&)'
replace format-address lstrlib.c 'lua_topointer\(L, arg\)' '(void *)hook_identity(&)'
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
