#!/usr/bin/env bash
# Builds a target of a cargo-fuzz project for lpcfuzz, and fuzzes it. Meson fills in the words
# between @ signs; folders are relative to this program's own, so an installation can be moved.
set -euo pipefail

usage() {
    cat <<'END'
usage: cargo lpcfuzz run TARGET [OPTION...]
       cargo lpcfuzz build TARGET [OPTION...]

Builds a target of a cargo-fuzz project. `run` then fuzzes it, and takes the options of
`lpcfuzz run` too. `build` prints its path.

  --fuzz-dir FOLDER    the package with the targets (default: fuzz, or else the current folder)
  --features LIST      features of that package to turn on
  --vendor FOLDER      build offline from these crates; Debian's are in /usr/share/cargo/registry

RUSTFLAGS and CARGO_TARGET_DIR apply.
END
}

die() {
    echo "cargo lpcfuzz: $*" >&2
    exit 2
}

from_here() {
    (cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")" && realpath -- "$1")
}

toml_string() {
    local text=${1//\\/\\\\}
    echo "\"${text//\"/\\\"}\""
}

run_cargo() {
    "${CARGO:-cargo}" "$@" --manifest-path="$fuzz_dir/Cargo.toml" "${cargo_options[@]}"
}

# Whether Cargo.lock names a libfuzzer-sys that is not ours.
locks_other_macros() {
    local package
    package=$(run_cargo pkgid libfuzzer-sys 2>/dev/null) && [[ $package != *0.4.999 ]]
}

[[ ${1-} != lpcfuzz ]] || shift # cargo passes the subcommand's name
command=${1-} target='' fuzz_dir='' features='' cargo_options=() run_options=()
case $command in
run | build) shift ;;
-h | --help) usage && exit ;;
--version) echo "cargo-lpcfuzz @VERSION@" && exit ;;
*) usage >&2 && exit 2 ;;
esac
[[ ${1--} == -* ]] || { target=$1 && shift; }

while (($#)) && [[ $1 != -- ]]; do
    [[ $1 =~ ^(--fuzz-dir|--features|--vendor)=(.*) ]] && set -- "${BASH_REMATCH[@]:1}" "${@:2}"
    [[ ! $1 =~ ^--(fuzz-dir|features|vendor)$ || ${2-} ]] || die "$1 needs a value"
    case $1 in
    --fuzz-dir) fuzz_dir=$2 && shift ;;
    --features) features+=" $2" && shift ;;
    --vendor)
        [[ -d $2 ]] || die "$2 is not a folder; --vendor wants one with a folder for each crate"
        cargo_options+=(--offline --config 'source.crates-io.replace-with="lpcfuzz-vendor"'
            --config "source.lpcfuzz-vendor.directory=$(toml_string "$(realpath -- "$2")")")
        shift
        ;;
    -h | --help) usage && exit ;;
    *) run_options+=("$1") ;;
    esac
    shift
done
run_options+=("$@")

[[ $target ]] || die "name a target first, as in: cargo lpcfuzz $command my_target"
[[ $command == run || ${#run_options[@]} == 0 ]] || die "build does not take ${run_options[0]}"
[[ $fuzz_dir ]] || if [[ -d fuzz ]]; then fuzz_dir=fuzz; else fuzz_dir=.; fi
[[ -f $fuzz_dir/Cargo.toml ]] ||
    die "there is no $fuzz_dir/Cargo.toml; name the package with the targets in --fuzz-dir"
command -v "${RUSTC:-rustc}" >/dev/null || die "cannot find ${RUSTC:-rustc}; install Rust"

macros=$(from_here '@DATADIR@/lpcfuzz/rust/libfuzzer-sys')
cargo_options+=(--config "patch.crates-io.libfuzzer-sys.path=$(toml_string "$macros")")
# Cargo prefers a locked version to a patch.
! locks_other_macros || run_cargo update --package libfuzzer-sys || die "cannot update Cargo.lock"
run_cargo update --workspace || die "cannot resolve the dependencies"
! locks_other_macros ||
    die "the package needs another libfuzzer-sys; write libfuzzer-sys = \"0.4\" in its Cargo.toml"

read -ra users_flags <<<"${RUSTFLAGS-}"
flags=(
    --cfg=fuzzing --cfg=lpcfuzz
    -Cpasses=sancov-module
    -Cllvm-args=-sanitizer-coverage-{level=3,inline-8bit-counters,pc-table,trace-compares}
    # Folded branches would hide edges, and merged calls would lose their lines.
    -Cllvm-args=-{simplifycfg-branch-fold-threshold=0,enable-tail-merge=0}
    # A comparison of strings must stay a call, or the engine would not see its operands.
    -Cllvm-args=-{max-loads-per-memcmp=0,max-loads-per-memcmp-opt-size=0}
    -Cdebug-assertions -Coverflow-checks -Ccodegen-units=1
    # For stacks: frames, and names that have no hash in them.
    -Cforce-frame-pointers -Csymbol-mangling-version=v0
    "-Clinker=$(from_here lpcfuzz-cc)" -Cdefault-linker-libraries
    # Cargo does not see the engine, and would keep a target that has an older one.
    "--cfg=lpcfuzz_engine=\"$(cksum <"$(from_here '@LIBDIR@/liblpcfuzz.a')")\""
    "${users_flags[@]}"
)

# With --target, build scripts and procedural macros are built without the flags.
host=$("${RUSTC:-rustc}" -vV | sed -n 's/^host: //p')
out=$(realpath --canonicalize-missing -- "${CARGO_TARGET_DIR:-$fuzz_dir/target}/lpcfuzz")
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    run_cargo build --release --bin="$target" --features="$features" --target="$host" \
    --target-dir="$out" --config profile.release.debug=true --config profile.release.strip=false ||
    die "cannot build $target"

program=$out/$host/release/$target
[[ $command == run ]] || { echo "$program" && exit; }
[[ ! -d $fuzz_dir/corpus/$target ]] ||
    run_options=(--seeds "$fuzz_dir/corpus/$target" "${run_options[@]}")
exec "$(from_here lpcfuzz)" run "$program" "${run_options[@]}"
