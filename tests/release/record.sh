#!/usr/bin/env bash
# Has a release write the files that the release test keeps. See README.md.
set -euo pipefail

if (($# != 2)); then
    echo "usage: record.sh BIN NEW_FOLDER" >&2
    exit 2
fi

# A campaign records its host's name and its absolute paths, so both are made neutral, in
# namespaces that nothing else sees.
if [[ ! ${IN_NAMESPACES-} ]]; then
    IN_NAMESPACES=1 exec unshare --map-root-user --uts --mount "$0" "$@"
fi
PATH=$(realpath "$1"):$PATH
targets=$(dirname "$(realpath "$0")")/targets
mkdir "$2"
out=$(realpath "$2")
hostname example
mount -t tmpfs tmpfs /srv
mkdir /srv/example
cd /srv/example

fails() {
    local status=0
    "$@" || status=$?
    ((status == 1))
}

cp "$targets"/{stored.c,every_opcode.asm} .
lpcfuzz-cc -O1 -g -ffile-prefix-map="$PWD"=. stored.c -o target
limits=(--max-len 8 --max-rss 512)
fails lpcfuzz run ./target --out campaign --writer first --seed 1 --runs 20000 "${limits[@]}" \
    -- --guest
fails lpcfuzz run ./target --out campaign --writer second --seed 2 --runs 5000 "${limits[@]}" \
    -- --guest
lpcfuzz status campaign --json >status.json
fails lpcfuzz check ./target --seed 1 --runs 2000 --seeds campaign/findings --json "${limits[@]}" \
    -- --guest --unsteady >check.json

printf abc >input
lpcvm asm every_opcode.asm -o every_opcode.lvm
lpcvm run every_opcode.lvm --arg 1 --store 1=5 --input input --json >vm-ok.json
fails lpcvm run every_opcode.lvm --arg 0 --store 1=5 --input input --json >vm-reverted.json
lpcvm verify every_opcode.lvm --args 1 --json >vm-verified.json
fails lpcvm verify every_opcode.lvm --json >vm-rejected.json

cp -r campaign every_opcode.lvm ./*.json "$out"
