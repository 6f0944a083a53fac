"""A target may contain the libraries, and use the names, that the engine does."""

import re

import pytest

LINKS = pytest.mark.parametrize(
    "link", ["lpcfuzz-cc -O1", "$CC $FLAGS $ENGINE"], ids=["lpcfuzz-cc", "path"]
)


@LINKS
def test_only_the_targets_xxhash_is_counted(script, fuzz, link):
    script(f"{link} own_xxhash.c -o target && mkdir seeds && echo >seeds/short")
    short = fuzz("./target", "--seeds", "seeds", "--max-len", 3, "--runs", 5000, out="short")
    long = fuzz("./target", "--seeds", "seeds", "--runs", 5000, out="long")
    assert (short.status, long.status) == (0, 0)
    # The engine hashes long things in both campaigns, but only long inputs reach that code here.
    assert 2 * short.stats["reached"]["edges"] < long.stats["reached"]["edges"]


@LINKS
@pytest.mark.parametrize("jansson", ["-l:libjansson.a", "-ljansson"], ids=["static", "shared"])
def test_the_targets_jansson_is_not_the_engines(script, fuzz, link, jansson):
    script(f"{link} own_jansson.c {jansson} -o target")
    campaign = fuzz("./target", "--runs", 200_000, "--stop-on-finding")
    (finding,) = campaign.findings
    assert finding["summary"].startswith("SIGABRT in LLVMFuzzerTestOneInput at own_jansson.c:")


@LINKS
def test_every_private_name_is_free(script, assert_passes_the_gates, tmp_path, link):
    symbols = script("nm --defined-only $ENGINE")
    private = set(re.findall(r" [tdbr] ([A-Za-z]\w*)$", symbols, re.MULTILINE))
    assert {"json_object", "XXH3_64bits", "execute"} <= private
    in_libc = script("nm -D --defined-only $($CC -print-file-name=libc.so.6)")
    names = sorted(private - set(re.findall(r"(\w+)@", in_libc)))
    traps = (f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names)
    (tmp_path / "clashes.c").write_text("".join(traps))
    script(f"$CC -w -fno-builtin -c clashes.c && {link} harness.c gates.c clashes.o -o target")
    assert_passes_the_gates()
