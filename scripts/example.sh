#!/usr/bin/env bash
# Builds a third-party interpreter with its adapter, and fuzzes it. `./run example` calls this.
set -euo pipefail

usage() {
    cat <<'END'
usage: ./run example lua|duktape|pcre2|sqlite [OPTION...] [-- GUEST]

With GUEST (a script, pattern or statement), fuzzes its input. Without, fuzzes the interpreter:
the input is the program. Options, besides those of `lpcfuzz run`:

  --source FOLDER         your own source tree, in place of Debian's; it is not changed
  --without-patch GLOB    leave out Debian's patches with such a name; may be repeated
  --sanitizer NAME        address, undefined, address,undefined or none
  --build-only            build the two harnesses, and stop
END
}

die() {
    echo "example: $*" >&2
    exit 2
}

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
bin=${LPCFUZZ_BIN:?is not set; use ./run example}
work=${LPCFUZZ_EXAMPLES:?is not set; use ./run example}

case ${1-} in
-h | --help) usage && exit ;;
js) name=duktape ;;
*) name=${1-} ;;
esac
adapter=$root/instrument/adapters/$name
if [[ ! $name =~ ^[a-z0-9]+$ || ! -f $adapter/adapter.mk ]]; then
    [[ -z $name ]] || echo "example: there is no adapter for '$name'" >&2
    usage >&2
    exit 2
fi
shift

tree='' previous='' build_only=false left_out=() settings=() options=()
while (($#)) && [[ $1 != -- ]]; do
    [[ $1 =~ ^(--source|--without-patch|--sanitizer)=(.*) ]] && set -- "${BASH_REMATCH[@]:1}" "${@:2}"
    [[ ! $1 =~ ^--(source|without-patch|sanitizer)$ || ${2-} ]] || die "$1 needs a value"
    case $1 in
    --source) tree=$2 && shift ;;
    --without-patch) left_out+=("$2") && shift ;;
    --sanitizer)
        [[ $2 =~ ^(address|undefined|address,undefined|none)$ ]] ||
            die "--sanitizer takes address, undefined, address,undefined or none; not '$2'"
        settings=({GUEST,PROGRAM}_SANITIZER="$2") && shift
        ;;
    --build-only) build_only=true ;;
    -h | --help) usage && exit ;;
    *)
        [[ ! -f $1 || $previous == -* ]] || die "to fuzz the input of $1, put it last, after --"
        options+=("$1")
        ;;
    esac
    previous=$1
    shift
done
(($# < 2)) || [[ -e $2 ]] || die "cannot find the guest $2"

setting() {
    sed -n "s/^$1 *:= *//p" "$adapter/adapter.mk"
}

short_hash() {
    printf '%s\n' "$@" | sha256sum | cut -c-8
}

if [[ $tree ]]; then
    [[ -d $tree ]] || die "$tree is not a folder; --source wants an unpacked source tree"
    ((${#left_out[@]} == 0)) || die "--without-patch is for Debian's source, not for --source"
    tree=$(realpath -- "$tree")
else
    tree=$work/debian/$name-$(short_hash "${left_out[@]}")
    "$root/scripts/debian-source.sh" "$(setting DEBIAN)" "$tree" "${left_out[@]}" || exit 2
fi

objects=$work/$name-$(short_hash "$tree" "${LPCFUZZ_CC-}" "${CFLAGS-}")
mkdir -p "$objects"
# Two campaigns may start at once, and one's build would replace the other's files.
exec {lock}>"$objects/lock"
flock "$lock"
ln -sfn "$tree" "$objects/tree"
ln -sfn "$bin" "$objects/bin"
ln -sfn "$root/instrument/adapters" "$objects/adapters"
echo "example: building $name in $objects" >&2
for goal in annotated harnesses; do
    make --silent --jobs="$(nproc)" --directory="$objects" --file=adapters/Makefile "$goal" \
        ADAPTER="adapters/$name" TREE=tree BIN=bin CC=bin/lpcfuzz-cc "${settings[@]}" ||
        die "cannot build $name from $tree"
done
exec {lock}>&-

harness=$bin/lpcfuzz-$(setting NAME)
echo "example: built $harness and $harness-program" >&2
$build_only && exit
if (($# > 1)); then
    campaign=lpcfuzz-out/$name-$(basename -- "$2")
    exec "$bin/lpcfuzz" run "$harness" --out "$campaign" "${options[@]}" "$@"
fi
exec "$bin/lpcfuzz" run "$harness-program" --seeds "$root/seeds/$name/inputs" \
    --dict "$root/seeds/$name/tokens.dict" "${options[@]}"
