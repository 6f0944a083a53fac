#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Lua 5.3's sources into OUT, with the least that makes them fit to fuzz.
set -euo pipefail
# shellcheck source=../../../instrument/adapters/common/edits.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../instrument/adapters/common/edits.sh"

cp -- "$1"/src/l*.[ch] "$2"
rm -- "$2"/{lua,luac,linit,liolib,loslib,loadlib,ldblib}.c
echo '#define DEB_HOST_MULTIARCH ""' >"$2/lua5.3-deb-multiarch.h"

begin_edits "$2" "Lua 5.3"
for line in '#include <assert.h>' '#include <lpcfuzz.h>' '#define lua_assert(c) assert(c)' \
    '#define lua_writestring(text, size) ((void)0)' '#define lua_writeline() ((void)0)' \
    '#define l_randomizePivot() 0' 'void spend(void);'; do
    last_line settings luaconf.h "$line"
done
once replace step lvm.c '^  i = \*\(ci->u.l.savedpc\+\+\);' \
    '& spend(); LPC_STEP(0, ci->u.l.savedpc - cl->p->code, GET_OPCODE(i), ci->top - base);'

# The budget also covers native loops.
once end_of_line match-budget lstrlib.c '^  init: ' 'spend();'
once end_of_line repeat-budget lstrlib.c 'while \(n-- > 1\) \{' 'spend();'
end_of_line index-budget lapi.c '^LUA_API (int|void) lua_[gs]eti ' 'spend();'

# Lua does not verify bytecode, so it is refused. The seed of hashes would depend on the time.
once replace no-bytecode ldo.c 'checkmode\(L, p->mode, "binary"\)' 'checkmode(L, "t", "binary")'
once replace fixed-seed lstate.c 'return luaS_hash\(buff, p, h\);' 'return 0;'
