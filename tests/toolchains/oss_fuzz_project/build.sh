#!/bin/bash -eu
# A build script as OSS-Fuzz's projects write them. It knows nothing of lpcfuzz.
# shellcheck disable=SC2086 # a word for each flag
$CC $CFLAGS -c "$SRC/packet.c" -o "$WORK/packet.o"
ar rcs "$WORK/libpacket.a" "$WORK/packet.o"
$CXX $CXXFLAGS -std=c++17 "$SRC/packet_fuzzer.cc" -o "$OUT/packet_fuzzer" \
    $LIB_FUZZING_ENGINE "$WORK/libpacket.a"
