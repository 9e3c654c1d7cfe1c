"""Includes run one way, as docs/internals/architecture.md says."""

import graphlib
import re

from harness import ROOT

# In each part, a folder may include itself and those before it. "." stands for the files at the part's top.
STAGES = {
    "driver": "support parse config plan run steps cache remote toolkit jit profile commands .",
    "dialect": "include rewrite ir plugin",
    "lowering": ". common waves math ptx cpu/ir cpu/analysis compat portable link nvvm cpu/optimise cpu/lower "
    "cpu/vector cpu/emit cpu amd tool",
    "runtime": "include platform profile cpu amd api entry libraries",
}
# All that one part may take from another, beside the contracts in abi/.
SHARED = {
    "abi": "runtime/include/cuferry/device_calls.h",
    "check": "driver/support/libraries.hpp",
    "dialect": "passes/",
    "lowering": "passes/|dialect/ir/pipeline.hpp|runtime/include/|vendors/common/",
    "overlay": "dialect/(rewrite|plugin)/|lowering/|passes/",
    "tuning": r"lowering/ptx/(lexer|syntax)\.hpp",
    "vendors": "driver/(support|config)/|runtime/include/|runtime/api/error_texts.hpp",
}
PARTS = sorted({*STAGES, *SHARED, "abi", "api", "coverage", "openmp", "passes", "tuning"})
INCLUDES = {
    str(path.relative_to(ROOT)): re.findall(rf'^# *include "((?:{"|".join(PARTS)}|test)/.+)"', path.read_text(), re.M)
    for part in PARTS
    for path in (ROOT / part).rglob("*")
    if path.suffix in (".cpp", ".hpp", ".h")
}


def stage(path):
    part, *folders, _ = path.split("/")
    if part not in STAGES:
        return 0
    order = STAGES[part].split()
    inner = "/".join(folders[:2])
    return order.index(inner if inner in order else folders[0] if folders else ".")


def may_include(path, included):
    part = path.partition("/")[0]
    if included.startswith(part + "/"):
        return stage(included) <= stage(path)
    return included.startswith("abi/") or (part in SHARED and re.match(SHARED[part], included))


def test_no_include_points_at_a_later_stage():
    pairs = [(path, included) for path, names in INCLUDES.items() for included in names]
    assert len(pairs) > 500
    assert [pair for pair in pairs if not may_include(*pair)] == []


def test_headers_include_each_other_in_no_circle():
    assert len(list(graphlib.TopologicalSorter(INCLUDES).static_order())) >= len(INCLUDES)
