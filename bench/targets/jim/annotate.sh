#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Jim Tcl's sources into OUT, with the least that makes them fit to fuzz.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=../../../instrument/adapters/common/edits.sh
source "$here/../../../instrument/adapters/common/edits.sh"

# No extension that reaches the operating system is copied.
cp -- "$1"/{jim,jim-subcmd,jimregexp,utf8}.[ch] "$1"/jim-win32compat.h \
    "$1"/jim-{array,format,namespace,regexp}.c "$here/hooks.h" "$2"

# These stand for what its configure script would write.
printf '#define %s\n' HAVE_LONG_LONG 'JIM_VERSION 81' >"$2/jim-config.h"
printf '#define %s\n' HAVE_SYS_TIME_H HAVE_ISINF HAVE_ISNAN JIM_{MATH_FUNCTIONS,REFERENCES,REGEXP} \
    jim_ext_{array,namespace,regexp} >"$2/jimautoconf.h"

# Some standard commands, such as `dict for` and `lambda`, are written in Tcl.
{
    echo 'const char standard_commands[] ='
    sed -E '/^\s*(#|$)/d; s/[\\"]/\\&/g; s/.*/"&\\n"/' "$1"/{stdlib,nshelper}.tcl
    echo ';'
} >"$2/standard_commands.c"

begin_edits "$2" "Jim Tcl 0.81"
for file in jim.c jimregexp.c; do
    once line_after hooks "$file" '^#include "utf8.h"' '#include "hooks.h"'
done

# Jim has no bytecode. A step is a command, and its opcode tells the built-in ones apart by name.
once replace_between step jim.c '^int Jim_EvalObj\(.*\)$' '^}' \
    'retcode = JimInvokeCommand\(interp, argc, argv\);' \
    'LPC_STEP(0, i, opcode_of(interp, argv[0]), interp->evalDepth); &'

# The budget covers commands, empty loops, matching, and appends that need no memory.
once end_of_line command-budget jim.c '^tailcall:' 'spend();'
once start_of_line script-budget jim.c 'if \(script->len == 0\) \{' 'spend();'
once replace_between glob-budget jim.c '^static int JimGlobMatch\(' '^}' '^\{' '& spend();'
once replace_between append-budget jim.c '^static void StringAppendString\(' '^}' '^\{' '& spend();'
once replace_between match-budget jimregexp.c '^static int regmatch\(.*\)$' '^}' \
    'next = regnext\(preg, scan\);' 'spend(); &'

# All memory comes from the harness, since a run that is cut off frees nothing.
once replace allocate jim.c 'malloc\(size\)' 'allocate(NULL, size)'
once replace free jim.c '^    free\(ptr\);' '    allocate(ptr, 0);'
once replace reallocate jim.c 'return realloc\(' 'return allocate('
once replace duplicate jim.c 'strdup\(s\)' 'Jim_StrDupLen(s, strlen(s))'
once replace regexp-allocate jimregexp.c '= malloc\(' '= allocate(NULL, '
once replace regexp-reallocate jimregexp.c '= realloc\(' '= allocate('
once replace regexp-free jimregexp.c 'free\(preg->program\)' 'allocate(preg->program, 0)'
once replace sort jim.c 'qsort\(vector, len, sizeof\(Jim_Obj \*\),' 'sort_pointers((void **)vector, len,'

# A run reads no file and no environment, prints nothing, and does not depend on the time.
once replace no-source jim.c '\{"source", Jim_SourceCoreCommand\},' ''
once replace no-env jim.c '\{"env", Jim_EnvCoreCommand\},' ''
replace no-output jim.c 'f?puts\((Jim_String\(argv\[.\]\))(, stdout)?\);' '\1;'
once replace fixed-clock jim.c 'gettimeofday\(&tv, NULL\)' 'tv = (struct timeval){1700000000, 0}'
once replace fixed-seed jim.c '\(rand\(\) \^ t \^ clock\(\)\)' i
