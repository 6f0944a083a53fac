#!/usr/bin/env bash
# Counts the lines of an interpreter that a campaign reaches and its own test suite does not.
set -euo pipefail

if (($# < 4)); then
    cat >&2 <<'END'
usage: suite-gain.sh TARGET SUITE SECONDS FOLDER [OPTION...]

Runs TARGET on the SUITE's whole files, then on its pieces with no mutation, and then fuzzes from
it for SECONDS. The three campaigns go into FOLDER, which must not exist, and each is given the
OPTIONs. Lines are those of `lpcfuzz report --lcov`. Set LPCFUZZ to use another lpcfuzz.
END
    exit 2
fi
target=$1 suite=$2 seconds=$3 folder=$4 options=("${@:5}")
lpcfuzz=${LPCFUZZ:-lpcfuzz}
export LC_ALL=C
mkdir "$folder"

# measure NAME OPTION...: leaves the lines that were reached in FOLDER/NAME.lines.
measure() {
    local out=$folder/$1
    # Status 1 means a finding, which spoils no count.
    "$lpcfuzz" run "$target" --seeds "$suite" --out "$out" --seed 1 --input program --quiet \
        "${options[@]}" "${@:2}" || (($? == 1))
    "$lpcfuzz" report "$out" --lcov -o "$out.info" >/dev/null
    awk -F '[:,]' '/^SF:/ { file = substr($0, 4) } /^DA:/ && $3 > 0 { print file ":" $2 }' \
        "$out.info" | sort --unique >"$out.lines"
}

show() {
    printf '%7d  %s\n' "$(wc -l)" "$1"
}

measure whole --runs 0 --without cut
measure pieces --runs 0
measure campaign --time "$seconds"
cd "$folder"
sort --unique whole.lines pieces.lines >suite.lines
show "lines reached by the whole files" <whole.lines
show "by their pieces" <pieces.lines
show "by the campaign" <campaign.lines
comm -23 campaign.lines whole.lines | show "by the campaign, and not by the whole files"
comm -23 campaign.lines suite.lines | tee gained.lines | show "by the campaign, and by neither"
