#!/usr/bin/env bash
# Unpacks a Debian source package, without root and without changing the system's apt.
set -euo pipefail
shopt -s nullglob

usage() {
    cat <<'END'
usage: debian-source.sh PACKAGE FOLDER [PATTERN...]

Unpacks the source package into FOLDER with Debian's patches, save those whose names match a
PATTERN, such as 'CVE-2022-*'. Does nothing if FOLDER already holds just that.
Downloads are kept in $XDG_CACHE_HOME/lpcfuzz/debian; remove it and FOLDER to get a newer version.
END
}

die() {
    echo "debian-source: $*" >&2
    exit 1
}

# attempt COMPLAINT COMMAND...: shows the command's output only if it fails.
attempt() {
    local output
    output=$("${@:2}" 2>&1) && return
    echo "$output" >&2
    die "$1"
}

# privately apt-get|apt-cache ARGUMENT...
privately() {
    "$1" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$cache/apt/sources" \
        -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache="$cache/apt/cache" \
        -o Acquire::Retries=3 "${@:2}"
}

# Copies the system's sources, asking each for source packages in place of binary ones.
derive_sources() {
    local list parts file copies=$cache/apt/sources
    eval "$(apt-config shell list Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    rm -rf "$copies"
    mkdir -p "$copies" "$cache"/apt/{lists,cache/archives}/partial
    for file in "$list" "$parts"/*.list; do
        [[ -f $file ]] || continue
        sed -En 's/^\s*deb(-src)?\s/deb-src /p' "$file" >>"$copies/one-line.list"
    done
    for file in "$parts"/*.sources; do
        sed -E 's/^Types:.*/Types: deb-src/I' "$file" >"$copies/${file##*/}"
    done
}

versions_newest_first() {
    privately apt-cache showsrc --only-source "$package" 2>/dev/null |
        sed -n 's/^Version: //p' | sort --version-sort --reverse --unique
}

# fetch VERSION FOLDER
fetch() (
    rm -rf "$2" && mkdir "$2" && cd "$2" &&
        privately apt-get source --download-only --only-source "$package=$1"
)

download() {
    local partial=$cache/partial output version
    derive_sources
    # One unreachable source fails the update, though the others may hold the package.
    output=$(privately apt-get update 2>&1) || echo "$output" >&2
    # A mirror may list a version before it holds the files.
    for version in $(versions_newest_first); do
        if output=$(fetch "$version" "$partial" 2>&1); then
            mv --no-target-directory "$partial" "$downloaded"
            return
        fi
        echo "debian-source: passing over $package $version: $(grep -m1 '^E:' <<<"$output")" >&2
    done
    die "cannot fetch '$package'; check the network, and that it names a source package"
}

# Comments out of the series the patches that match.
leave_out() {
    local series=$1/debian/patches/series pattern name rest matched
    for pattern in "${patterns[@]}"; do
        [[ -f $series ]] || die "$package has no series of patches to leave '$pattern' out of"
        matched=false
        while read -r name rest || [[ $name ]]; do
            # shellcheck disable=SC2053 # it is meant as a pattern
            if [[ $name != \#* && ${name#"$left_out"} == $pattern ]]; then
                matched=true
                name=$left_out${name#"$left_out"}
            fi
            echo "$name${rest:+ $rest}"
        done <"$series" >"$series.new"
        $matched || die "no patch of $package matches '$pattern'; it has:"$'\n'"$(<"$series")"
        mv "$series.new" "$series"
    done
    [[ ! -f $series ]] || sed -i "s/^$left_out/# /" "$series"
}

unpack() {
    local tree=$1
    attempt "cannot unpack $package; remove $downloaded to fetch it again" \
        dpkg-source --no-copy --skip-patches --extract "$downloaded"/*.dsc "$tree"
    leave_out "$tree"
    attempt "the patches of $package do not apply; one may depend on another that was left out" \
        dpkg-source --before-build "$tree"
    echo "$request" >"$tree/$stamp"
}

if (($# < 2)); then
    usage >&2
    exit 2
fi
package=$1
[[ $package =~ ^[a-z0-9][a-z0-9.+-]+$ ]] || die "'$package' is not the name of a Debian package"
folder=$(realpath --canonicalize-missing -- "$2")
patterns=("${@:3}")
cache=$(realpath --canonicalize-missing -- "${XDG_CACHE_HOME:-$HOME/.cache}/lpcfuzz/debian")
downloaded=$cache/packages/$package
request=$(printf '%s\n' "$package" "${patterns[@]}")
stamp=.debian-source
left_out=left-out:

command -v dpkg-source >/dev/null || die "dpkg-source is missing; install dpkg-dev"
mkdir -p "$cache/packages" "$(dirname "$folder")"
exec {lock}>"$cache/lock"
flock "$lock"

[[ -f $folder/$stamp && $(<"$folder/$stamp") == "$request" ]] && exit
[[ ! -e $folder || -z $(ls -A "$folder") ]] ||
    die "$folder holds something else; remove it, or name another folder"
[[ -d $downloaded ]] || download

# FOLDER appears by one rename, so it is whole or absent.
scratch=$(mktemp --directory "$folder.partial.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
unpack "$scratch/tree"
mv --no-target-directory "$scratch/tree" "$folder"
