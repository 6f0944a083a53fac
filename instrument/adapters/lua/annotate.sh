#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Lua 5.4's sources into OUT, and adds the hooks to them.
set -euo pipefail

die() {
    echo "annotate: $*" >&2
    exit 1
}

(($# == 2)) || die "usage: annotate.sh TREE OUT"
here=$(dirname "${BASH_SOURCE[0]}") tree=$1 out=$2
[[ -f $tree/src/lvm.c ]] && tree=$tree/src
[[ -f $tree/lvm.c ]] || die "the tree has no lvm.c or src/lvm.c; name the folder of Lua 5.4's source"
mkdir -p "$out"
cp --no-preserve=mode -- "$tree"/l*.[ch] "$here"/{hooks,vm_hooks}.h "$out"
cd "$out"
rm -f lua.c luac.c linit.c liolib.c ltests.[ch]
sed -i 's/\r$//' ./*.[ch]

# edit FILE ANCHOR COMMAND: runs sed's COMMAND on the lines that match ANCHOR.
edit() {
    grep -qsE -- "$2" "$1" ||
        die "$1 has no line like '$2'; this adapter knows Lua 5.4, so adapt annotate.sh to your tree"
    sed -Ei "/$2/ $3" "$1"
}
after() { edit "$1" "$2" "a $3"; }
replace() { edit "$1" "$2" "s//$3/"; }

echo '#define DEB_HOST_MULTIARCH ""' >lua5.4-deb-multiarch.h
echo '#include "hooks.h"' >>lua.h
after luaconf.h '^#define luaconf_h' '#define LUA_COMPAT_5_3'
after lvm.c '^#include "lvm.h"' '#include "vm_hooks.h"'

# Where the guest is.
replace lobject.h '^} Proto;' 'uint64_t unit; &'
after lparser.c 'luaM_shrinkvector\(L, f->upvalues,' 'hook_compiled(f);'
replace lvm.c 'i = \*\(pc\+\+\);' '& hook_step(cl->p->unit, pcRel(pc, cl->p), GET_OPCODE(i), HEIGHT);'
after ldo.c '^l_noret luaD_throw ' 'hook_throw(L, errcode);'

# What it compares.
after lvm.c 'vmcase\(OP_(EQ|LT|LE)\)' 'report_values(s2v(RA(i)), vRB(i));'
after lvm.c 'vmcase\(OP_EQK\)' 'report_values(s2v(RA(i)), KB(i));'
after lvm.c 'vmcase\(OP_(EQ|LT|LE|GT|GE)I\)' 'report_number(s2v(RA(i)), GETARG_sB(i));'
after lvm.c 'vmcase\(OP_GETTABLE\)' 'report_name(vRB(i), vRC(i));'
edit lvm.c 'vmcase\(OP_GETTABLE\)' ',/vmbreak/ s/Protect\(luaV_finishget.*/{ report_index(rb, rc); & }/'
edit lvm.c 'vmcase\(OP_GETFIELD\)' ',/vmbreak/ s/Protect\(luaV_finishget.*/{ report_field(rb, rc); & }/'
after lstrlib.c 'if \(!singlematch\(ms, s, p, ep\)\) \{' 'hook_mismatch(s, ms->src_end, p, ms->p_end);'
replace lstrlib.c 'if \(l2 == 0\) return s1;' 'hook_search(s1, l1, s2, l2); &'

# Work that takes no steps.
after lapi.c '^LUA_API (int lua_geti|void lua_seti|int lua_next) ' 'hook_work(1);'
after lgc.c '^static lu_mem propagatemark ' 'hook_work(1);'
after lgc.c '^void luaC_fullgc ' 'hook_work(gettotalbytes(G(L)) / BYTES_PER_WORK);'
after lstrlib.c 'while \(n-- > 1\) \{|init\+\+; |^  init: |while \(\+\+s < ms->src_end\) \{' 'hook_work(1);'
replace lstrlib.c 'if \(s >= ms->src_end\)' 'hook_work(1); &'
after lutf8lib.c '^static const char \*utf8_decode .*\{' 'hook_work(1);'

# Nothing depends on an address or on the time.
replace lobject.h '^#define CommonHeader.*marked' '&; unsigned serial'
replace lgc.c 'o->tt = tt;' '& o->serial = hook_serial();'
after lstate.c '^static void preinit_thread ' 'L->serial = hook_serial();'
replace ltable.c 'hashpointer\(t, o\)' 'hashpointer(t, (size_t)o->serial)'
replace ltable.c 'hashpointer\(t, f\)' 'hashpointer(t, FUNCTION_SERIAL(f))'
replace lauxlib.c 'lua_topointer\(' 'hook_address('
replace lstrlib.c 'lua_topointer\(' 'hook_address('
replace lstring.c 'point2uint\(str\)' 'cast_byte(*str)'
replace lmathlib.c '\(size_t\)L;' '0;'
replace lmathlib.c 'time\(NULL\)' FIXED_TIME
replace loslib.c 'time\(NULL\)' FIXED_TIME
replace loslib.c '\)clock\(\)' ')0'

# No bytecode, and files only while a guest loads.
replace loslib.c 'tmpnam\(b\) ==' 'NULL =='
replace ldo.c 'checkmode\(L, p->mode, "binary"\)' 'checkmode(L, "t", "binary")'
replace lauxlib.c 'lf.f = stdin;' 'return errfile(L, "open", fnameindex);'
replace lauxlib.c '= fopen\(' '= hook_open('
replace loadlib.c '= fopen\(' '= hook_open('
