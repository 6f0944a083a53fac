#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Duktape's three files into OUT, and inserts the calls of probes.h.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../common/edits.sh
source "$here/../common/edits.sh"

(($# == 2)) || die "usage: annotate.sh TREE OUT"
tree=$1 out=$2

[[ -d $tree/src ]] && tree=$tree/src
for name in duktape.c duktape.h duk_config.h; do
    [[ -f $tree/$name ]] ||
        die "$tree has no $name; give a release of Duktape 2, or what its configure.py wrote"
    tr -d '\r' <"$tree/$name" >"$out/$name"
done
cp "$here"/{probes,program_probes,settings,events}.h "$here/../common/faults.h" "$out"
sed -En -e 's/^#define DUK_OP_(\w+) +[0-9]+.*/[DUK_OP_\1] = "\1",/p' \
    -e 's/^#define DUK_REOP_(\w+) +[0-9]+.*/[FIRST_REGEXP_OPCODE + DUK_REOP_\1] = "REGEXP_\1",/p' \
    "$out/duktape.c" >"$out/opcode_names.h"

# entering NAME FUNCTION CODE
entering() {
    end_of_line "$1" duktape.c "^(DUK_[A-Za-z0-9_ *]+[ *])?$2\\(.*\\) \\{\$" "$3"
}

begin_edits "$out" "Duktape 2.7"
line_after settings duk_config.h '__OVERRIDE_DEFINES__' '#include "settings.h"'
line_after probes duktape.c '^#endif +/\* DUK_INTERNAL_H_INCLUDED' '#include "probes.h"'

# From here on, code goes on existing lines, so that stack traces keep Duktape's line numbers.

# Each function has a unit, which its closures inherit. It fills padding, so nothing moves.
once end_of_line unit-field duktape.c '^\s+duk_uint16_t nargs;' 'duk_uint32_t unit;'
end_of_line compiled duktape.c '^\s+duk_hobject_pc2line_pack\(' \
    'probe_compiled(func, h_res, q_instr, code_count);'
end_of_line closure-unit duktape.c 'fun_clos->nregs = ' 'fun_clos->unit = fun_temp->unit;'

end_of_line step duktape.c '^\s+ins = \*curr_pc\+\+;' 'STEP(); probe_indexing(thr, ins);'
end_of_line regexp-step duktape.c 're_ctx->steps_count\+\+;' \
    'on_regexp_step(pc - re_ctx->bytecode, *pc);'
entering throw duk_err_augment_error_throw 'on_throw(thr);'

entering equal-values duk_js_equals_helper 'probe_values(tv_x, tv_y);'
entering ordered-values duk_js_compare_helper 'probe_values(tv_x, tv_y);'
entering equal-numbers duk__js_equals_number 'on_numbers(x, y);'
entering ordered-numbers duk__compare_number 'on_numbers(d1, d2);'
end_of_line regexp-character duktape.c '^\s+c2 = duk__inp_get_cp\(' 'on_numbers(c2, c1);'
end_of_line string-search duktape.c '^\s+p = p_start \+ bpos;' \
    'probe_search(h_this, bpos, h_search);'
end_of_line string-ends duktape.c '^\s+blen_left = blen_target' \
    'probe_search(h_target, off, h_search);'
start_of_line missing-property duktape.c 'duk_to_undefined\(thr, -1\);.*default value' \
    'probe_property(thr, tv_obj, key);'
end_of_line has-property duktape.c 'rc = duk__get_propdesc\(thr, obj, key, &desc, 0' \
    'probe_lookup(thr, obj, key);'
end_of_line has-own-property duktape.c 'ret = duk_hobject_get_own_propdesc\(thr, h_obj, h_v' \
    'probe_lookup(thr, h_obj, h_v);'

# Fault points. Duktape's own torture test shows where it may collect.
replace gc-torture duktape.c '^#if defined\(DUK_USE_GC_TORTURE\)' '#ifndef FIXED_GUEST'
once replace gc-fault duktape.c 'duk_heap_mark_and_sweep\(\(heap\), 0\);' 'if (FAULT("gc")) &'
replace_between allocator-gc-fault duktape.c '^#line 1 "duk_heap_memory.c"' '^#line' \
    'heap->ms_prevent_count == 0' '& \&\& FAULT("gc")'
start_of_line alloc-fault duktape.c '^\sres = heap->alloc_func\(' 'MAY_REFUSE(heap, size);'
start_of_line realloc-fault duktape.c '^\sres = heap->realloc_func\(' 'MAY_REFUSE(heap, newsize);'
# The value stack has no slack, as after a collection, and so it has to move.
replace stack-fault duktape.c 'thr->valstack_alloc_end >= tv\)' '& \&\& !FAULT("stack")'

# Whatever native code can do for long, it does through one of these or the allocator.
entering intern-work duk_heap_strtable_intern 'on_work(1 + blen / BYTES_PER_WORK);'
entering get-work duk_hobject_getprop 'on_work(1);'
entering put-work duk_hobject_putprop 'on_work(1);'
entering collector-work duk_heap_mark_and_sweep 'on_work(WORK_PER_COLLECTION);'

# Duktape seeds both of these from its heap's address.
end_of_line hash-seed duktape.c 'res->hash_seed = \(duk_uint32_t\) \(duk_uintptr_t\) res;' \
    'res->hash_seed = 0;'
end_of_line random-seed duktape.c 'res->rnd_state\[1\] \^= tmp_u64;' 'res->rnd_state[1] = 1;'
