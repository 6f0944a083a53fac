#!/usr/bin/env bash
# annotate.sh TREE OUT: copies TinyScheme's sources into OUT, with the least that makes them fit to fuzz.
# It adds no annotation, since they are built with -flpc-auto.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../../../instrument/adapters/common/edits.sh
source "$here/../../../instrument/adapters/common/edits.sh"

cp -- "$1"/{scheme.[ch],scheme-private.h,opdefines.h} "$2"

# Much of the language is written in Scheme.
{
    echo 'const char init_file[] ='
    sed -E 's/\r//; s/[\\"?]/\\&/g; s/.*/"&\\n"/' "$1/init.scm"
    echo ';'
} >"$2/init_file.c"

begin_edits "$2" "TinyScheme 1.42"
last_line hooks scheme-private.h 'void spend(size_t cost);'

# The budget covers steps, collections, and native loops over a list, which may be circular.
once end_of_line step-budget scheme.c 'ok_to_freely_gc\(sc\);' 'spend(1);'
once end_of_line collection-budget scheme.c '^static void gc\(.*\{' 'spend(1000);'
once end_of_line length-budget scheme.c 'slow = cdr\(slow\);' 'spend(1);'
for function in list_star reverse revappend opexe_{0,1,4,6}; do
    replace_between "$function-budget" scheme.c "^static pointer $function\(.*\{" '^}' \
        '^\s*(while|for) ?\(.*(NIL|is_pair).*\) *\{' '& spend(1);'
done

# A run opens no file and prints nothing. An operation that has no name is not defined.
replace no-files opdefines.h '"(load|open-(input|output|input-output)-file)"' 0
replace no-opening scheme.c '=fopen\(.*\);' '=NULL;'
once replace no-output scheme.c 'fprintf\(stderr,"No memory!\\n"\);' ''
