#!/usr/bin/env bash
# usage: lint-rust.sh WORK_FOLDER FILE...
# Checks the files' format, and runs clippy on every crate. `./run lint` calls this.
set -euo pipefail

# Each version formats and warns in its own way, so Debian's goes before any from rustup.
PATH=/usr/bin:$PATH
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
work=$(realpath --canonicalize-missing -- "$1")
crates=instrument/rust test_crate=tests/toolchains/targets/rust

rustfmt --check "${@:2}"

# Cargo writes a lock file beside each manifest, so it gets a copy. The settings are in a file
# there, where clippy finds them too.
rm -rf "$work/source"
mkdir -p "$work/source/.cargo"
tar -C "$root" --exclude=target --exclude=Cargo.lock -c "$crates" "$test_crate" | tar -C "$work/source" -x
cd "$work/source"
cat >.cargo/config.toml <<END
source.crates-io.replace-with = "debian"
source.debian.directory = "/usr/share/cargo/registry"
patch.crates-io.libfuzzer-sys.path = "$crates/libfuzzer-sys"
END

# clippy CRATE FLAGS
clippy() {
    RUSTFLAGS=$2 cargo clippy --quiet --offline --manifest-path="$1/Cargo.toml" \
        --target-dir="$work/target${2:+-fuzzing}" -- --deny=warnings
}

clippy "$crates/lpcfuzz" ''
for crate in "$crates"/{lpcfuzz,libfuzzer-sys,example,example/fuzz} "$test_crate"; do
    clippy "$crate" '--cfg=fuzzing --cfg=lpcfuzz'
done
