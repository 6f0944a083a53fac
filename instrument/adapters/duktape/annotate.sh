#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Duktape's three files into OUT, and inserts the calls of probes.h.
set -euo pipefail

die() {
    echo "annotate.sh: $*" >&2
    exit 1
}

(($# == 2)) || die "usage: annotate.sh TREE OUT"
here=$(dirname "${BASH_SOURCE[0]}") tree=$1 out=$2

[[ -d $tree/src ]] && tree=$tree/src
for name in duktape.c duktape.h duk_config.h; do
    [[ -f $tree/$name ]] ||
        die "$tree has no $name; give a release of Duktape 2, or what its configure.py wrote"
    tr -d '\r' <"$tree/$name" >"$out/$name"
done
cp "$here"/{probes,settings,events}.h "$out"

# edit ANCHOR COMMAND: runs sed's COMMAND on each line of $file that matches.
edit() {
    grep -qE -- "$1" "$out/$file" ||
        die "no line of $tree/$file matches '$1'; this adapter is written for Duktape 2.7"
    sed -i -E "\\@$1@$2" "$out/$file"
}

# Code goes on its anchor's own line, so that stack traces keep Duktape's line numbers.
before() {
    edit "$1" "s@^@$2 @"
}

after() {
    edit "$1" "s@\$@ $2@"
}

# entering FUNCTION CODE
entering() {
    after "^(DUK_[A-Za-z0-9_ *]+[ *])?$1\\(.*\\) \\{\$" "$2"
}

file=duk_config.h
edit '__OVERRIDE_DEFINES__' 'a #include "settings.h"'

file=duktape.c
edit '^#endif +/\* DUK_INTERNAL_H_INCLUDED' 'a #include "probes.h"'

# Each function has a unit, which its closures inherit.
after '^\s+duk_uint16_t nregs;' 'duk_uint32_t unit;'
after '^\s+duk_hobject_pc2line_pack\(' 'probe_compiled(func, h_res, q_instr, code_count);'
after 'fun_clos->nregs = ' 'fun_clos->unit = fun_temp->unit;'

after '^\s+ins = \*curr_pc\+\+;' 'probe_step(thr, curr_pc - 1); probe_indexing(thr, ins);'
after 're_ctx->steps_count\+\+;' 'on_regexp_step(pc - re_ctx->bytecode, *pc);'
entering duk_err_augment_error_throw 'on_throw(thr);'

entering duk_js_equals_helper 'probe_values(tv_x, tv_y);'
entering duk_js_compare_helper 'probe_values(tv_x, tv_y);'
entering duk__js_equals_number 'on_numbers(x, y);'
entering duk__compare_number 'on_numbers(d1, d2);'
after '^\s+c2 = duk__inp_get_cp\(' 'on_numbers(c2, c1);'
after '^\s+p = p_start \+ bpos;' 'probe_search(h_this, bpos, h_search);'
after '^\s+blen_left = blen_target' 'probe_search(h_target, off, h_search);'
before 'duk_to_undefined\(thr, -1\);.*default value' 'probe_property(thr, tv_obj, key);'
after 'rc = duk__get_propdesc\(thr, obj, key, &desc, 0' 'probe_lookup(thr, obj, key);'
after 'ret = duk_hobject_get_own_propdesc\(thr, h_obj, h_v' 'probe_lookup(thr, h_obj, h_v);'

# Whatever native code can do for long, it does through one of these or the allocator.
entering duk_heap_strtable_intern 'on_work(1 + blen / BYTES_PER_WORK);'
entering duk_hobject_getprop 'on_work(1);'
entering duk_hobject_putprop 'on_work(1);'
entering duk_heap_mark_and_sweep 'on_work(WORK_PER_COLLECTION);'

# Duktape seeds both of these from its heap's address.
after 'res->hash_seed = \(duk_uint32_t\) \(duk_uintptr_t\) res;' 'res->hash_seed = 0;'
after 'res->rnd_state\[1\] \^= tmp_u64;' 'res->rnd_state[1] = 1;'
