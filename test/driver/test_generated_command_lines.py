"""Generated command lines mean the same to NVIDIA's nvcc and to ours. SEEDS=FIRST:END chooses another batch."""

import os
import re
import shlex

import pytest
from command_line_generator import FILES, command_line
from dry_run import facts_of
from harness import CUDA, needs_cuda, run, toolkit, write

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:150").split(":")))
# Where cuferry differs on purpose, as docs/differences.md lists.
TAKEN_BY_US_ALONE = ["for multiple GPU", "'--no-device-link", "The same GPU code", "Stray '\"'"]
REFUSED_BY_US_ALONE = [
    "is also an input",
    "Could not open input",
    "'--cubin' is not allowed when compiling for a virtual",
]


def outcome(program, arguments, environment, folder, wants_host):
    scratch = str(folder / "scratch")
    result = run(program, "--dryrun", *arguments, cwd=folder, env={**environment, "TMPDIR": scratch}, status=None)
    if result.returncode != 0:
        return {"status": result.returncode}, result.stderr.splitlines()[-1]
    return {"status": 0, **facts_of(result.stderr, scratch, wants_host)}, ""


def difference(seed, folder):
    arguments, environment, options_file = command_line(seed)
    write(folder, {"flags.rsp": options_file})
    wants_host = not re.search(r"-(ptx|cubin|fatbin)\b", f"{arguments} {environment} {options_file}")
    theirs, their_error = outcome(CUDA / "bin/nvcc", arguments, environment, folder, wants_host)
    ours, our_error = outcome(toolkit("nvidia") / "bin/nvcc", arguments, environment, folder, wants_host)
    if not our_error and any(message in their_error for message in TAKEN_BY_US_ALONE):
        return None
    if not their_error and any(message in our_error for message in REFUSED_BY_US_ALONE):
        return None
    # nvcc forgets -odir for this one output.
    if "a_dlink.fatbin" in theirs.get("outputs", ()):
        return None
    keys = ["status"] if their_error or our_error else sorted({*theirs, *ours})
    lines = [f"  {key}: {theirs.get(key)} != {ours.get(key)}" for key in keys if theirs.get(key) != ours.get(key)]
    heading = f"seed {seed}: {shlex.join(arguments)} {environment or ''} {options_file!r}"
    return "\n".join([heading, *lines[:4], f"  {their_error}{our_error}"]) if lines else None


@needs_cuda
def test_generated_lines_mean_what_they_mean_to_nvidias_nvcc(tmp_path):
    write(tmp_path, dict.fromkeys([*FILES, "scratch/.keep"], ""))
    differences = [text for seed in SEEDS if (text := difference(seed, tmp_path))]
    if differences:
        pytest.fail(f"{len(differences)} differ (NVIDIA's != ours):\n" + "\n".join(differences), pytrace=False)
