#!/usr/bin/env bash
# annotate.sh TREE OUT: copies Duktape's sources into OUT as they are.
set -euo pipefail

cp --no-preserve=mode -- "$1"/src/{duktape.c,duktape.h,duk_config.h} "$2"
