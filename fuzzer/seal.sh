#!/bin/sh
# Makes liblpcfuzz.a: the entry points, and the engine with its libraries as one sealed object.
#
# One object, because sanitizer runtimes define the coverage callbacks weakly, and a member that
# held only callbacks would never be linked.
set -eu
output=$1 main=$2 run_driver=$3 engine=$4 target_side=$5 exported=$6
shift 6 # what is left is the compiler

object=$output.engine.o
"$@" -r -nostdlib -o "$object" -Wl,--whole-archive "$engine" "$target_side" -Wl,--no-whole-archive \
    -l:libjansson.a -l:libxxhash.a -l:libbsd.a -l:libmd.a -l:libgcc_eh.a
objcopy --wildcard --keep-global-symbols="$exported" "$object"

rm -f "$output"
ar qcs "$output" "$main" "$run_driver" "$object"
