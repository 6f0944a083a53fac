#!/bin/sh
# Makes liblpcfuzz.a: the entry points, and the engine with its libraries as one sealed object.
# liblpcfuzz_no_main.a is the same without main.
#
# One object, because sanitizer runtimes define the coverage callbacks weakly, and a member that
# held only callbacks would never be linked.
set -eu
output=$1 without_main=$2 main=$3 run_driver=$4 engine=$5 target_side=$6 exported=$7
script=$8 libraries=$9
shift 9 # what is left is the compiler

object=$output.engine.o unwinder=$output.unwinder.a
objcopy --redefine-sym _dl_find_object=find_object_for_unwinder \
    "$("$@" -print-file-name=libgcc_eh.a)" "$unwinder"
# shellcheck disable=SC2086 # a word for each library
"$@" -r -nostdlib -T "$script" -o "$object" \
    -Wl,--whole-archive "$engine" "$target_side" -Wl,--no-whole-archive $libraries "$unwinder"
objcopy --wildcard --keep-global-symbols="$exported" "$object"

rm -f "$output" "$without_main"
ar qcs "$output" "$main" "$run_driver" "$object"
ar qcs "$without_main" "$run_driver" "$object"
