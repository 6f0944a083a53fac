#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Lua's sources into OUT as they are, without the libraries for files.
set -euo pipefail

cp --no-preserve=mode -- "$1"/src/l*.[ch] "$2"
rm -- "$2"/{lua,luac,linit,liolib,loslib,loadlib}.c
echo '#define DEB_HOST_MULTIARCH ""' >"$2/lua5.4-deb-multiarch.h"
