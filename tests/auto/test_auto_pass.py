"""What the pass reports, for each shape of code."""

import re
from collections import namedtuple

import pytest

Step = namedtuple("Step", "name ways flags pc opcode top site")
READS_TEXT, RECURSES, FORCED = 1, 2, 4

# The run of the guest in machines.c.
PCS = [0, 1, 2, 3, 5, 6, 7]
OPCODES = [0, 1, 2, 5, 0, 4, 6]
HEIGHTS = [0, 1, 2, 1, 1, 2, 1]

KINDS = ["by_switch", "by_helper", "by_callee", "by_goto", "by_table", "by_tail_calls"]
LEVELS = ["-O0", "-O2"]
BUILDS = [*LEVELS, "-O1 -fsanitize=address,undefined", "-O3 -flto", "-O2 -flto=thin"]
each_level = pytest.mark.parametrize("level", LEVELS)


def steps_of(calls):
    return [Step(*row) for row in calls["step"]]


def states_of(calls):
    return [state for _, state in calls["state"]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("flags", BUILDS)
def test_a_dispatch_reports_each_instruction_once(recorded, flags, kind):
    calls = recorded("machines.c", *flags.split())(kind)
    steps, (code, _) = steps_of(calls), calls["code"][0]
    assert [step.pc for step in steps] == [code + 4 * pc for pc in PCS]
    assert [step.opcode for step in steps] == OPCODES
    assert {(step.ways, step.flags, step.site) for step in steps} == {(7, 0, steps[0].site)}


@pytest.mark.parametrize("kind", KINDS)
@each_level
def test_the_top_follows_the_stack(recorded, level, kind):
    steps = steps_of(recorded("machines.c", level)(kind))
    assert [step.top - steps[0].top for step in steps] == HEIGHTS


@each_level
def test_threaded_code_has_the_same_opcodes_in_every_process(recorded, level):
    first, second = (recorded("machines.c", level)("by_threading") for _ in range(2))
    steps, (_, thread) = steps_of(first), first["code"][0]
    assert [step.pc for step in steps] == [thread + 8 * pc for pc in PCS]
    assert [step.opcode for step in steps] == [step.opcode for step in steps_of(second)]
    assert len({step.opcode for step in steps}) == len(set(OPCODES))


@pytest.mark.parametrize("kind", ["by_switch", "by_goto", "by_table", "by_tail_calls"])
@each_level
def test_only_the_guests_integers_are_reported(recorded, level, kind):
    rows = recorded("machines.c", level)(kind)["integers"]
    assert [sorted(row) for row in rows] == [[-7, -6]]


@each_level
def test_a_site_is_named_by_file_line_and_function(recorded, level):
    name = steps_of(recorded("machines.c", level)("by_goto"))[0].name
    assert re.fullmatch(r".*machines\.c:[1-9]\d*: LPC_AUTO\(goto in by_goto\)", name)


@each_level
def test_an_annotation_wins(recorded, level):
    calls = recorded("machines.c", level)("annotated")
    assert (len(calls["annotation"]), calls["step"]) == (len(PCS), [])


@each_level
def test_a_tree_walker_reports_its_nodes(recorded, level):
    calls = recorded("shapes.c", level)("tree", "<")
    steps = steps_of(calls)
    assert [(chr(step.opcode), step.flags) for step in steps] == [(c, RECURSES) for c in "<-11"]
    assert len({step.pc for step in steps}) == 3
    assert calls["integers"] == [(-1, 1)]


@each_level
def test_handlers_that_return_the_next_pc(recorded, level):
    steps = steps_of(recorded("shapes.c", level)("closures", "a"))
    assert [(step.pc - steps[0].pc, step.ways) for step in steps] == [(0, 0), (8, 0), (16, 0)]


def test_handlers_that_share_the_pc(recorded):
    steps = steps_of(recorded("shapes.c", "-O2")("call_threading", "a"))
    # The optimizer may move the first call out of the loop.
    assert [steps[-1].pc - step.pc for step in steps[-2:]] == [16, 0]


@each_level
def test_a_lexer_is_marked(recorded, level):
    steps = steps_of(recorded("shapes.c", level)("lexer", "(+)"))
    assert [(chr(step.opcode), step.flags) for step in steps[:3]] == [
        (character, READS_TEXT) for character in "(+)"
    ]


@each_level
def test_a_switch_over_a_few_ranges_reads_text(recorded, level):
    steps = steps_of(recorded("shapes.c", level)("transcoder", "\x02\x11\x18"))
    assert {step.flags for step in steps} == {READS_TEXT}


@pytest.mark.parametrize(
    ("function", "text", "states"),
    [
        ("decoder", "abca", {0, 1, 2, 3}),
        ("validator", "opal", {0, 1, 2}),
        ("matcher", "ox", {0, 1, 2}),
        ("protocol", "ohwlw", {0, 1, 2}),
    ],
)
@each_level
def test_a_state_machine_reports_its_states(recorded, level, function, text, states):
    assert set(states_of(recorded("shapes.c", level)(function, text))) == states


@pytest.mark.parametrize("function", ["checksum", "narrow", "callbacks"])
@each_level
def test_ordinary_code_reports_nothing(recorded, level, function):
    assert recorded("shapes.c", level)(function, "abc") == {}


@each_level
def test_pointers_and_floats_are_reported(recorded, level):
    calls = recorded("shapes.c", level)("compare", "cons")
    assert [sorted(row) for row in calls["pointers"]] == [["car", "cons"], ["cdr", "cons"]]
    assert calls["slot"] == [("car",), ("cdr",)]
    assert calls["floats"] == [("2.5", 7)]


@each_level
@pytest.mark.parametrize(
    ("function", "expected"), [("allocate", [3, 15, 40, 128]), ("allocate_in_heap", [3, 15, 40])]
)
def test_allocations_are_reported(recorded, level, function, expected):
    calls = recorded("shapes.c", level)(function, "abc")
    sizes = dict(calls["allocated"])
    assert [sizes[block] for (block,) in calls["block"]] == expected


@each_level
def test_cxx_with_exceptions(recorded, level):
    calls = recorded("classes.cc", level)()
    assert [step.opcode for step in steps_of(calls)] == [1, 2, 5]
    assert [size for _, size in calls["allocated"]] == [40]


def test_functions_are_excluded_and_forced_by_name(recorded, tmp_path):
    (tmp_path / "inner").write_text("'-flpc-auto-exclude=nothing,lex*'")
    (tmp_path / "outer").write_text(f"-flpc-auto-force=narrow @{tmp_path}/inner")
    run = recorded("shapes.c", "-O2", f"@{tmp_path}/outer", "-flpc-auto-exclude=decoder,compare")
    assert run("lexer", "(+)") == run("decoder", "abc") == run("compare", "car") == {}
    assert [step.flags for step in steps_of(run("narrow", "ab"))[:2]] == [FORCED, FORCED]
    assert {step.flags for step in steps_of(run("tree", "+"))} == {RECURSES}


def test_a_method_is_named_with_its_class(recorded):
    calls = recorded("classes.cc", "-O1", "-flpc-auto-force=toy::Vm::run")()
    assert {step.flags for step in steps_of(calls)} == {FORCED}
